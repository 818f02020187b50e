"""The floor: a bare python-telegram-bot program that commits one row and sends one reply for each message."""

import os
import sqlite3
from pathlib import Path

from telegram.ext import ApplicationBuilder, MessageHandler, filters

folder = Path(os.environ["BETIMES_DATA_DIR"])
folder.mkdir(exist_ok=True)
db = sqlite3.connect(folder / "floor.db")
db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS said (text)")


async def answer(update, _):
    with db:
        db.execute("INSERT INTO said VALUES (?)", [update.message.text])
    await update.message.reply_text("OK.")


token, root = os.environ["BETIMES_TELEGRAM_TOKEN"], os.environ["BETIMES_TELEGRAM_API_URL"]
application = ApplicationBuilder().token(token).base_url(f"{root}/bot").build()
application.add_handler(MessageHandler(filters.TEXT, answer))
application.run_polling()
