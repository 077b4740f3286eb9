"""A report as headless Chromium shows it, after its scripts have run."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def open_page(path, fragment=""):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            f"--user-data-dir={profile}",
            *OFFLINE,
            *as_root,
        ]
        command = [CHROMIUM, *flags, "--dump-dom", f"{Path(path).resolve().as_uri()}#{fragment}"]
        return LexborHTMLParser(
            subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        )


def texts(page, selector):
    return [node.text() for node in page.css(selector)]
