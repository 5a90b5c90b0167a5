from tests.support.logs.opencode import OpenCodeLog


class KiloLog(OpenCodeLog):
    agent = "kilo"

    @property
    def path(self):
        return self.home / ".local/share/kilo/kilo.db"
