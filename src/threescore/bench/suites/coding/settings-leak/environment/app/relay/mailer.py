class Mailer:
    def __init__(self, settings):
        self.settings = settings

    def envelope(self, recipients, subject):
        headers = self.settings["headers"]
        headers["Subject"] = subject
        recipients += self.settings["always_bcc"]
        smtp = self.settings["smtp"]
        return {"server": f"{smtp['host']}:{smtp['port']}", "to": recipients, "headers": headers}
