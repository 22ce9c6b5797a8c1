"""`make test-browser`: `pacsym lab` in a real browser. Screenshots go to build/screenshots."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))
SCREENSHOTS = ROOT / "build" / "screenshots"
PATIENCE_SECONDS = 60
# A small laptop's width. It is tall, so that one screenshot holds a whole notebook.
WINDOW = {"width": 1280, "height": 12_000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address and token of a JupyterLab that shares no settings with the user's own."""
    home = tmp_path_factory.mktemp("lab")
    # By default JupyterLab leaves cells undrawn until they are scrolled to.
    settings = home / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = (
        "--no-browser",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    )
    command = [sys.executable, "-m", "pacsym", "lab", *(f"--jupyter={o}" for o in options)]
    environment = os.environ | dict.fromkeys(places, str(home))
    with subprocess.Popen(command, cwd=home, env=environment) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            # JupyterLab writes this page last, once it is listening.
            while not list(home.glob("jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield json.loads(next(home.glob("jpserver-*.json")).read_text())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def lab(browser, server):
    page = browser.new_page(viewport=WINDOW)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto(f"{server['url']}lab?token={server['token']}")
    page.wait_for_function("window.jupyterapp")
    page.evaluate("jupyterapp.restored.then(() => null)")
    return page


def command(lab, name, **arguments):
    script = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
    lab.evaluate(script, [name, arguments])


def open_notebook(lab, name):
    lab.evaluate("jupyterapp.shell.currentWidget?.dispose()")
    lab.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    command(lab, "docmanager:open", path=name)
    notebook = lab.locator(".jp-NotebookPanel:visible")
    cells = json.loads((ROOT / "notebooks" / name).read_text(encoding="utf-8"))["cells"]
    expect(notebook.locator(".jp-Cell")).to_have_count(len(cells))
    expect(notebook.locator(".jp-Cell").last.locator(".jp-RenderedMarkdown")).to_be_visible()
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.ready")
    return notebook


def photograph(lab, notebook, name):
    last = notebook.locator(".jp-Cell").last.bounding_box()
    size = {"width": WINDOW["width"], "height": last["y"] + last["height"]}
    lab.screenshot(path=SCREENSHOTS / f"{name}.png", clip={"x": 0, "y": 0, **size})


def test_the_server_asks_for_its_token(browser, server):
    assert len(server["token"]) >= 32
    assert browser.new_page().goto(f"{server['url']}api/contents").status == 403


def test_a_notebook_runs_and_its_slider_redraws_the_figure(lab):
    notebook = open_notebook(lab, "02-finite-classes.ipynb")
    command(lab, "notebook:clear-all-cell-outputs")
    expect(notebook.locator(".jp-OutputArea-output")).to_have_count(0)
    command(lab, "notebook:run-all-cells")
    expect(notebook.locator(".jp-OutputArea-output", has_text="proved").first).to_be_visible()
    expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    figure = notebook.locator(".widget-interact img")
    before = figure.get_attribute("src")
    notebook.get_by_role("slider").first.press("ArrowRight")
    expect(figure).to_have_attribute("src", re.compile("^data:image/png"))
    expect(figure).not_to_have_attribute("src", before)
    photograph(lab, notebook, "slider")


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_the_tour_can_be_read_in_each_theme(lab, theme):
    notebook = open_notebook(lab, NOTEBOOKS[0])
    command(lab, "apputils:change-theme", theme=f"JupyterLab {theme}")
    expect(lab.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    expect(lab.locator("#jupyterlab-splash")).to_have_count(0)
    for verdict in ("proved", "refuted"):
        expect(notebook.locator(".jp-OutputArea-output", has_text=verdict).first).to_be_visible()
    photograph(lab, notebook, f"tour-{theme.lower()}")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_formula_is_typeset_and_fits_the_page(lab, name):
    notebook = open_notebook(lab, name)
    expect(notebook.locator("mjx-container").first).to_be_visible()
    expect(notebook.locator(".jp-RenderedLatex:not(:has(mjx-container))")).to_have_count(0)
    photograph(lab, notebook, Path(name).stem)
    assert notebook.evaluate(LAYOUT_FAULTS) == []


LAYOUT_FAULTS = """notebook => {
    const faults = [];
    notebook.querySelectorAll(".jp-Cell").forEach((cell, index) => {
        const edge = cell.getBoundingClientRect().right;
        for (const part of cell.querySelectorAll("mjx-math, table")) {
            const excess = Math.round(part.getBoundingClientRect().right - edge);
            if (excess > 0) faults.push(`cell ${index + 1} is ${excess} px too wide`);
        }
        // MathJax shows an unknown macro in red, and any other error as an merror.
        if (cell.querySelector("mjx-merror, mjx-mtext[style*='red']"))
            faults.push(`cell ${index + 1} has TeX that MathJax cannot read`);
    });
    return faults;
}"""
