"""The system's own schedulers. Each runs one script every few minutes, and leaves the user's other entries alone."""

import hashlib
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

import platformdirs

from core.errors import OperatorError

EVERY_MINUTES = 5


class Timer(ABC):
    program: str

    def __init__(self, script: Path) -> None:
        self._script = script
        # Each data folder has an entry of its own.
        self._name = f"betimes-tick-{hashlib.sha256(os.fsencode(script)).hexdigest()[:8]}"

    @abstractmethod
    def install(self) -> dict[str, str]:
        """Schedule the script, and return the text written, by place."""

    @abstractmethod
    def uninstall(self) -> list[str]:
        """Remove the schedule, and return the places that had something to remove."""

    def _try(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            env = os.environ | {"LC_ALL": "C"}  # Its complaints are read below.
            return subprocess.run([self.program, *arguments], input=given, capture_output=True, timeout=60, env=env)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise OperatorError(f"Can't run {self.program}: {error}.") from None

    def _run(self, *arguments: str, given: bytes = b"") -> None:
        if (done := self._try(*arguments, given=given)).returncode:
            raise _failed(done)

    def _put(self, files: dict[Path, str], *commands: tuple[str, ...]) -> dict[str, str]:
        """Write the files and run the commands. If either fails, remove the files that are new."""
        new = [path for path in files if not path.exists()]
        try:
            for path, text in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(os.fsencode(text))
            for arguments in commands:
                self._run(*arguments)
        except (OperatorError, OSError):
            remove(*new)
            raise
        return {str(path): text for path, text in files.items()}


class Cron(Timer):
    program = "crontab"

    def install(self) -> dict[str, str]:
        command = shlex.quote(str(self._script)).replace("%", r"\%")  # To cron, a bare % ends the line.
        entry = f"*/{EVERY_MINUTES} * * * * /bin/sh {command} # {self._name}"
        self._write([*self._others(self._read()), os.fsencode(entry)])
        return {"your crontab": entry}

    def uninstall(self) -> list[str]:
        lines = self._read()
        if (others := self._others(lines)) == lines:
            return []
        self._write(others)
        return ["the entry in your crontab"]

    def _others(self, lines: list[bytes]) -> list[bytes]:
        return [line for line in lines if not line.rstrip().endswith(f"# {self._name}".encode())]

    def _read(self) -> list[bytes]:
        done = self._try("-l")
        # To take any other failure for an empty table would wipe the user's entries.
        if done.returncode and not re.search(rb"(?i)no crontab|no such file|\A\s*\Z", done.stderr + done.stdout):
            raise _failed(done)
        return done.stdout.removesuffix(b"\n").split(b"\n") if done.stdout and not done.returncode else []

    def _write(self, lines: list[bytes]) -> None:
        self._run("-", given=b"".join(line + b"\n" for line in lines))


class Systemd(Timer):
    program = "systemctl"

    def install(self) -> dict[str, str]:
        service, timer = self._units()
        script = re.sub(r'([\\"])', r"\\\1", str(self._script)).replace("%", "%%").replace("$", "$$")
        heading = "[Unit]\nDescription=betimes goal tick\n\n"
        files = {
            service: f'{heading}[Service]\nType=oneshot\nExecStart=/bin/sh "{script}"\n',
            timer: f"{heading}[Timer]\nOnCalendar=*:0/{EVERY_MINUTES}\n\n[Install]\nWantedBy=timers.target\n",
        }
        return self._put(files, ("--user", "daemon-reload"), ("--user", "enable", "--now", timer.name))

    def uninstall(self) -> list[str]:
        if not any(path.exists() for path in self._units()):
            return []
        self._run("--user", "disable", "--now", f"{self._name}.timer")
        removed = remove(*self._units())
        self._try("--user", "daemon-reload")
        return removed

    def _units(self) -> tuple[Path, Path]:
        folder = platformdirs.user_config_path("systemd") / "user"
        return folder / f"{self._name}.service", folder / f"{self._name}.timer"


class Launchd(Timer):
    program = "launchctl"

    def install(self) -> dict[str, str]:
        self.uninstall()  # launchd refuses to load a job twice.
        job = {"Label": self._name, "ProgramArguments": ["/bin/sh", str(self._script)]}
        text = plistlib.dumps({**job, "StartInterval": EVERY_MINUTES * 60}).decode()
        return self._put({self._plist(): text}, ("bootstrap", f"gui/{os.getuid()}", str(self._plist())))

    def uninstall(self) -> list[str]:
        if self._plist().exists():
            self._try("bootout", f"gui/{os.getuid()}/{self._name}")  # It fails where the job is not loaded.
        return remove(self._plist())

    def _plist(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self._name}.plist"


def available(script: Path) -> list[Timer]:
    """Return the schedulers that this system has, best first."""
    timers: list[Timer] = [Launchd(script)] if sys.platform == "darwin" else [Cron(script), Systemd(script)]
    return [timer for timer in timers if os.name == "posix" and shutil.which(timer.program)]


def remove(*paths: Path) -> list[str]:
    found = [path for path in paths if path.exists()]
    for path in found:
        path.unlink()
    return [str(path) for path in found]


def _failed(done: subprocess.CompletedProcess[bytes]) -> OperatorError:
    reason = " ".join(done.stderr.decode(errors="replace").split()) or f"exit status {done.returncode}"
    return OperatorError(f"`{shlex.join(done.args)}` failed: {reason}")
