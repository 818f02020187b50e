"""The time grammar reads four other languages through their word lists. The cases are model-written."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.i18n import ENGLISH, speaking
from core.user import Caller
from language import when
from language.en.zones import zone_in
from language.when.hours import clocks_in

ZONE = ZoneInfo("Europe/Berlin")
CALLER = Caller(1, ZONE, datetime(2027, 1, 12, 10, 15, tzinfo=ZONE))  # A Tuesday.

# A message | its task | its first time, or ? where the bot must ask | its repeat, in English
CASES = {
    "es": """
        recuérdame mañana a las 9 llamar a mamá | llamar a mamá | 01-13 09:00
        recuerdame que saque la basura mañana por la mañana | saque la basura | 01-13 09:00
        mañana a las 9 de la mañana ir al mar | ir al mar | 01-13 09:00
        en 20 minutos sacar el pan | sacar el pan | 01-12 10:35
        dentro de dos horas llamar a Juan | llamar a Juan | 01-12 12:15
        en media hora apagar el horno | apagar el horno | 01-12 10:45
        en una hora y media salir | salir | 01-12 11:45
        el viernes a las 5 de la tarde dentista | dentista | 01-15 17:00
        pasado mañana a las 18:30 cena con Ana | cena con Ana | 01-14 18:30
        pagar el alquiler el 5 de marzo | pagar el alquiler | 03-05 09:00
        el 3/4 a las 10 renovar el pasaporte | renovar el pasaporte | 04-03 10:00
        hoy a las 7 y media de la tarde gimnasio | gimnasio | 01-12 19:30
        esta noche a las 10 tomar la pastilla | tomar la pastilla | 01-12 22:00
        todos los días a las 8 tomar la pastilla | tomar la pastilla | 01-13 08:00 | every day at 08:00
        los lunes y jueves a las 19:00 yoga | yoga | 01-14 19:00 | every Monday and Thursday at 19:00
        cada sabado a las 10 regar | regar | 01-16 10:00 | every Saturday at 10:00
        de lunes a viernes a las 7:30 bus | bus | 01-13 07:30 | every weekday at 07:30
        mañana comprar un regalo para 2 niños | comprar un regalo para 2 niños | 01-13 09:00
        mañana a las ocho y veinte autobús | autobús | 01-13 08:20
        mañana a las 10 y 15 cita | cita | 01-13 10:15
        a las 9 menos diez de la noche ver el partido | ver el partido | 01-12 20:50
        mañana a un cuarto para las 8 salir | salir | 01-13 07:45
        mñn alas 10 pagar la luz | pagar la luz | 01-13 10:00
        mañana a eso de las 6 ir a la farmacia | ir a la farmacia | 01-13 18:00
        en treinta y cinco minutos salir | salir | 01-12 10:50
        el primero de marzo renovar el seguro | renovar el seguro | 03-01 09:00
        mañana bajar el termostato de 22 a 20 | bajar el termostato de 22 a 20 | 01-13 09:00
        tomorrow at 9 am call a plumber | call a plumber | 01-13 09:00
        in 3 days, once only | once only | 01-15 10:15
        mañana a las 9 y doce bus | bus | 01-13 09:12
        el dos de marzo a las nueve pagar | pagar | 03-02 09:00
        el veintidós de mayo a las 10 notario | el veintidós de mayo notario | ?
        recuérdame comprar pan | comprar pan | ?
    """,
    "pt": """
        me lembra amanhã às 9h de ligar para a mãe | ligar para a mãe | 01-13 09:00
        me lembre de pagar o boleto sexta-feira às 14h30 | pagar o boleto | 01-15 14:30
        amanha as 9 ter reunião | ter reunião | 01-13 09:00
        amanhã comprar as 2 passagens | comprar as 2 passagens | 01-13 09:00
        daqui a 20 minutos tirar o bolo | tirar o bolo | 01-12 10:35
        em 2 horas buscar o João | buscar o João | 01-12 12:15
        na sexta às 3 da tarde dentista | dentista | 01-15 15:00
        hoje às 8h da noite remédio | remédio | 01-12 20:00
        dia 5 de março pagar o aluguel | pagar o aluguel | 03-05 09:00
        15/03 às 10:00 consulta | consulta | 03-15 10:00
        depois de amanhã ao meio-dia almoço | almoço | 01-14 12:00
        todos os dias às 8h tomar o remédio | tomar o remédio | 01-13 08:00 | every day at 08:00
        todo dia às 22h dormir | dormir | 01-12 22:00 | every day at 22:00
        toda segunda às 19h ioga | ioga | 01-18 19:00 | every Monday at 19:00
        toda segunda-feira às 19:00 ioga | ioga | 01-18 19:00 | every Monday at 19:00
        dia 1º pagar | pagar | 02-01 09:00
        todo dia 5 pagar o cartão | pagar o cartão | 02-05 09:00 | every month on the 5th at 09:00
        todo dia 8h tomar vitamina | tomar vitamina | 01-13 08:00 | every day at 08:00
        todo dia 9 da noite remédio | remédio | 01-12 21:00 | every day at 21:00
        antibiótico de 8 em 8 horas | antibiótico | 01-12 18:15 | every 8 hours
        dia sim dia não às 9h regar | regar | 01-13 09:00 | every 2 days at 09:00
        me lembra as 15 de buscar o Pedro | buscar o Pedro | 01-12 15:00
        me lembra meio dia e meia de almoçar | almoçar | 01-12 12:30
        hj 18h academia | academia | 01-12 18:00
        sexta as 8 e meia médico | médico | 01-15 08:30
        amanhã 10 pras 8 sair | sair | 01-13 07:50
        dia 20 do mês que vem renovar a CNH | renovar a CNH | 02-20 09:00
        amanhã às 9 pagar o aluguel do mês que vem | pagar o aluguel do mês que vem | 01-13 09:00
    """,
    "de": """
        Erinnere mich morgen um 9 Uhr daran, Mama anzurufen | Mama anzurufen | 01-13 09:00
        morgen an Oma denken | an Oma denken | 01-13 09:00
        morgen früh um 7 Müll rausbringen | Müll rausbringen | 01-13 07:00
        in 20 Minuten Pizza aus dem Ofen | Pizza aus dem Ofen | 01-12 10:35
        in einer halben Stunde Wäsche | Wäsche | 01-12 10:45
        am Freitag um halb 9 Zahnarzt | Zahnarzt | 01-15 08:30
        Freitag 18.30 Uhr Kino | Kino | 01-15 18:30
        übermorgen 14 Uhr Sam am Bahnhof abholen | Sam am Bahnhof abholen | 01-14 14:00
        am 5. März um 10 Uhr Miete | Miete | 03-05 10:00
        am 15.3. um 10:00 TÜV | TÜV | 03-15 10:00
        heute Abend um 8 Tabletten | Tabletten | 01-12 20:00
        Fr 9 Uhr so viel lesen | so viel lesen | 01-15 09:00
        jeden Tag um 8 Uhr Tabletten | Tabletten | 01-13 08:00 | every day at 08:00
        jeden Morgen um 7 joggen | joggen | 01-13 07:00 | every day at 07:00
        montags und donnerstags um 19 Uhr Yoga | Yoga | 01-14 19:00 | every Monday and Thursday at 19:00
        jeden Montag um 9 Team | Team | 01-18 09:00 | every Monday at 09:00
        morgen dreiviertel acht Bus | Bus | 01-13 07:45
        morgen um zehn nach acht Chef anrufen | Chef anrufen | 01-13 08:10
        morgen um 5 vor 12 Essen bestellen | Essen bestellen | 01-13 11:55
        morgen um 9 nach einem Termin fragen | nach einem Termin fragen | 01-13 09:00
        morgen von 14 bis 16 Uhr Handwerker | Handwerker | 01-13 14:00
        in einer Dreiviertelstunde Kuchen raus | Kuchen raus | 01-12 11:00
        Sonntagabend um 8 Tatort | Tatort | 01-17 20:00
        Donnerstag nächster Woche Paket abholen | Paket abholen | 01-21 09:00
        Zahnarzt tomorrow at 9 am | Zahnarzt | 01-13 09:00
        morgen 6:30 Uhr Zug | Zug | 01-13 06:30
        morgen 6:30 Uhr abends Kino | Kino | 01-13 18:30
        morgen um 6 Uhr aufstehen | aufstehen | 01-13 06:00
        morgen um 9 nach 3 Angeboten fragen | nach 3 Angeboten fragen | 01-13 09:00
        morgen um 9 ist Zahnarzt | ist Zahnarzt | 01-13 09:00
        14:30 ist Zahnarzt | ist Zahnarzt | 01-12 14:30
        morgen um 3 am Bahnhof sein | am Bahnhof sein | 01-13 15:00
        morgen 9:00 am Bahnhof | am Bahnhof | 01-13 09:00
        Zahnarzt 3 am tomorrow | Zahnarzt | 01-13 03:00
        am 31. Februar Miete | Miete | ?
    """,
    "ru": """
        напомни мне завтра в 9 позвонить маме | позвонить маме | 01-13 09:00
        Напомни через 20 минут выключить духовку | выключить духовку | 01-12 10:35
        через час зайти в аптеку | зайти в аптеку | 01-12 11:15
        через полчаса чай | чай | 01-12 10:45
        через 2 дня забрать посылку | забрать посылку | 01-14 10:15
        в пятницу в 2 часа дня стоматолог | стоматолог | 01-15 14:00
        во вторник в 19:00 йога | йога | 01-12 19:00
        сегодня в 8 вечера таблетки | таблетки | 01-12 20:00
        послезавтра в девять утра встреча | встреча | 01-14 09:00
        5 марта в 10:00 оплатить счёт | оплатить счёт | 03-05 10:00
        15.03 в 10 врач | врач | 03-15 10:00
        каждый день в 8:00 витамины | витамины | 01-13 08:00 | every day at 08:00
        каждую среду в 19 бассейн | бассейн | 01-13 19:00 | every Wednesday at 19:00
        по понедельникам и четвергам в 19:00 йога | йога | 01-14 19:00 | every Monday and Thursday at 19:00
        завтра в семь тридцать пробежка | пробежка | 01-13 07:30
        по будням в 7:30 автобус | автобус | 01-13 07:30 | every weekday at 07:30
        завтра в пол девятого к врачу | к врачу | 01-13 08:30
        завтра в полвосьмого вечера кино | кино | 01-13 19:30
        завтра в 9 помыть пол второго этажа | помыть пол второго этажа | 01-13 09:00
        в пятницу без пятнадцати шесть забрать дочку | забрать дочку | 01-15 17:45
        завтра в 7 30 пробежка | пробежка | 01-13 07:30
        минут через 10 выключить плиту | выключить плиту | 01-12 10:25
        в пн в 10 планерка | планерка | 01-18 10:00
        в следующую пятницу сдать отчёт | сдать отчёт | 01-22 09:00
        завтра с 10 до 12 придёт мастер | придёт мастер | 01-13 10:00
        каждый день в 9 и 21 таблетки | таблетки | 01-12 21:00 | every day at 09:00 and 21:00
    """,
}


@pytest.mark.parametrize(
    ("language", "case"), [(code, line.strip()) for code, lines in CASES.items() for line in lines.strip().split("\n")]
)
def test_a_message_is_split_into_its_task_and_time(language, case):
    message, *expected = case.split(" | ")
    with speaking(language):
        reading = when.read(message, CALLER)
    schedule = reading.schedule
    found = [reading.task, f"{schedule.first.astimezone(ZONE):%m-%d %H:%M}" if schedule else "?"]
    assert found + ([when.describe(schedule.repeat, CALLER)] if schedule and schedule.repeat else []) == expected


def test_one_language_does_not_read_the_words_of_another():
    with speaking("de"):
        assert when.read("morgen um 9 Zahnarzt", CALLER).schedule
    for language in (ENGLISH, "ru"):
        with speaking(language):
            assert not when.read("morgen um 9 Zahnarzt", CALLER).has_time


@pytest.mark.parametrize(
    ("language", "words", "zone"),
    [
        ("es", "Ciudad de México", "America/Mexico_City"),
        ("es", "vivo en moscu", "Europe/Moscow"),
        ("es", "Londres, Reino Unido", "Europe/London"),
        ("es", "Londres, Canadá", None),
        ("es", "España", "Europe/Madrid"),
        ("pt", "moro em Nova York", "America/New_York"),
        ("es", "Granada", None),
        ("en", "Canton", None),
        ("pt", "São Vicente", None),
        ("pt", "São Paulo", "America/Sao_Paulo"),
        ("pt", "Estados Unidos", None),
        ("de", "Ich wohne in Wien", "Europe/Vienna"),
        ("de", "Tiflis", "Asia/Tbilisi"),
        ("ru", "Новосибирск", "Asia/Novosibirsk"),
        ("ru", "я в Екатеринбурге", "Asia/Yekaterinburg"),
        ("ru", "Россия", None),
        ("en", "Калькутта", "Asia/Kolkata"),
    ],
)
def test_a_zone_is_found_offline_by_a_name_in_any_of_the_languages(language, words, zone):
    with speaking(language):
        assert zone_in(words) == zone


@pytest.mark.parametrize(
    ("language", "words", "clocks"),
    [
        ("de", "es ist 14:15", ["14:15"]),
        ("ru", "сейчас 7 вечера", ["19:00"]),
        ("pt", "são 7 e 15", []),
        ("en", "3:15", ["03:15", "15:15"]),
    ],
)
def test_what_a_clock_shows_is_read_whole_or_not_at_all(language, words, clocks):
    with speaking(language):
        assert [f"{each:%H:%M}" for each in clocks_in(words)] == clocks
