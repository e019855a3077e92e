import json
import re
import signal

import pytest

from lua_embed.cli import main

TEMPLATE = "<html><head><title></title></head><body><main></main></body></html>"


class Site:
    """A site in the current folder, built in this process."""

    def __init__(self, root, capfd):
        self.root, self._capfd = root, capfd
        self.out = self.err = ""
        self.write({"templates/main.html": TEMPLATE, "site/index.html": "<p>home</p>"})
        self.configure("")

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def configure(self, rest, settings=""):
        head = f'[settings]\ndefault_content_selector = "main"\n{settings}\n'
        self.write({"soupault.toml": head + rest})

    def run(self, *flags):
        status = main(["build", *flags])
        self.out, self.err = self._capfd.readouterr()
        return status

    def build(self, *flags):
        assert self.run(*flags) == 0, self.err
        return self.files()

    def fails(self, *flags):
        assert self.run(*flags) == 1
        return self.err

    def files(self):
        build = self.root / "build"
        paths = [path for path in sorted(build.rglob("*")) if path.is_file()]
        return {p.relative_to(build).as_posix(): p.read_text(encoding="utf-8") for p in paths}

    def main(self, name="index.html"):
        return re.search("(?s)<main>(.*)</main>", self.files()[name])[1]

    def widget(self, content, **options):
        """What one widget makes of a page's content."""
        lines = [f"{key} = {json.dumps(value)}" for key, value in options.items()]
        self.configure("[widgets.w]\n" + "\n".join(lines))
        self.write({"site/index.html": content})
        self.build()
        return self.main()

    def lua(self, code, content="", version="2.5"):
        """What a plugin prints, with each line break as a space."""
        self.write({"plugins/p.lua": code})
        self.widget(content, widget="p", lua_version=version)
        return " ".join(self.out.splitlines())


@pytest.fixture
def site(tmp_path, monkeypatch, capfd):
    root = tmp_path / "my sité"
    root.mkdir()
    monkeypatch.chdir(root)
    handler = signal.getsignal(signal.SIGTERM)
    yield Site(root, capfd)
    signal.signal(signal.SIGTERM, handler)
