"""Headless Chromium, for reading an HTML report as a user would."""
import base64
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1280,900"]

# Charts are drawn in the frame after they get their width.
WAIT_FOR_VIEW = """
const done = arguments[0];
const frames = left => left ? requestAnimationFrame(() => frames(left - 1)) : check();
const check = () => document.querySelector('[aria-busy=false], main > .warning') ?
    requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))) :
    frames(1);
frames(2);
"""

DRAWN_TEXTS = """
const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d'), texts = [];
pen.fillText = text => texts.push(text);
canvas.dispatchEvent(new Event('theme'));
delete pen.fillText;
canvas.dispatchEvent(new Event('theme'));
return texts;
"""


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; run scripts/setup.sh"
    return path


def pdf_text(pdf: Path, *options: str) -> str:
    return subprocess.run([program("pdftotext"), *(options or ["-layout"]), str(pdf), "-"],
                          check=True, capture_output=True, text=True).stdout


def command_line() -> list[str]:
    return [program("chromium"), *FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]


class Browser:
    def __init__(self) -> None:
        options: Any = webdriver.ChromeOptions()
        options.binary_location, *flags = command_line()
        for flag in flags:
            options.add_argument(flag)
        service = Service(program("chromedriver"))
        self.driver: Any = webdriver.Chrome(service=service, options=options)

    def settle(self) -> None:
        """Waits for the view, and fails if the page has logged an error or a refused request."""
        self.driver.execute_async_script(WAIT_FOR_VIEW)
        assert [entry["message"] for entry in self.driver.get_log("browser")] == []

    def open(self, page: Path, view: str = "") -> None:
        self.driver.get("about:blank")
        self.driver.get(f"{page.as_uri()}#{view}")
        self.settle()

    def back(self) -> None:
        self.driver.back()
        self.settle()

    def evaluate(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")

    def address(self) -> str:
        """What follows the #, once the page has brought it up to date."""
        WebDriverWait(self.driver, 30, 0.05).until(lambda _: not self.evaluate("place.timer"))
        return str(self.evaluate("location.hash.slice(1)"))

    def picture(self) -> str:
        return str(self.evaluate("document.querySelector('canvas').toDataURL()"))

    def drawn_texts(self) -> list[str]:
        """All that the timeline's chart writes on its canvas."""
        return list(self.driver.execute_script(DRAWN_TEXTS))

    def print_to(self, pdf: Path, inches: tuple[float, float]) -> Path:
        """As the browser's own command does."""
        printed = self.driver.execute_cdp_cmd(
            "Page.printToPDF", {"paperWidth": inches[0], "paperHeight": inches[1]})
        pdf.write_bytes(base64.b64decode(printed["data"]))
        self.settle()
        return pdf

    def focused(self) -> str:
        return " ".join(self.evaluate("document.activeElement.innerText").split())

    def find(self, selector: str) -> list[Any]:
        return list(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def texts(self, selector: str) -> list[str]:
        """Of each element that is shown, with single spaces."""
        texts = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector)
        return [" ".join(text.split()) for text in texts]

    def click(self, selector: str, text: str = "") -> None:
        """The first that holds `text`."""
        found = [at for at, shown in enumerate(self.texts(selector)) if text in shown]
        assert found, f"no {selector} holds {text!r}"
        self.find(selector)[found[0]].click()
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self.settle()
