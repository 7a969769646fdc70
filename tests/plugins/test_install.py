import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from otio_shots.editors import install
from tests.plugins.blender import program

CHECKOUT = Path(__file__).parents[2]
ADD_ON = "scripts/addons/otio_shots_blender"
SCRIPT = "Fusion/Scripts/Utility/Detect Shots.lua"
FILE_OF = {"blender": "otio_shots_blender/analysis.py", "resolve": "Detect Shots.lua"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("XDG_CONFIG_HOME", "BLENDER_USER_SCRIPTS", "BLENDER_USER_RESOURCES"):
        monkeypatch.delenv(variable, raising=False)
    for variable, folder in {
        "HOME": tmp_path,
        "USERPROFILE": tmp_path,
        "APPDATA": tmp_path / "Roaming",
    }.items():
        monkeypatch.setenv(variable, str(folder))
    return tmp_path


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("platform", "blender", "resolve"),
    [
        ("linux", ".config/blender", ".local/share/DaVinciResolve"),
        (
            "darwin",
            "Library/Application Support/Blender",
            "Library/Application Support/Blackmagic Design/DaVinci Resolve",
        ),
        ("win32", "Roaming/Blender Foundation/Blender", "Roaming/Blackmagic Design/DaVinci Resolve/Support"),
    ],
)
def test_each_plugin_goes_where_its_editor_looks(home, run, monkeypatch, platform, blender, resolve):
    monkeypatch.setattr("otio_shots.editors.folders.sys", type("System", (), {"platform": platform}))
    for version in ("2.93", "3.4", "3.10", "5.0", "5.0 backup"):
        (home / blender / version).mkdir(parents=True)
    assert run("plugin", "install", "blender").exit_code == run("plugin", "install", "resolve").exit_code == 0
    installed = {path.parent for path in home.rglob("__init__.py")}
    assert installed == {home / blender / version / ADD_ON for version in ("3.4", "3.10", "5.0")}
    assert (home / resolve / SCRIPT).is_file()


@pytest.mark.parametrize(
    ("variable", "folder"), [("BLENDER_USER_SCRIPTS", "addons"), ("BLENDER_USER_RESOURCES", "scripts/addons")]
)
def test_blenders_own_variables_are_followed(home, run, monkeypatch, variable, folder):
    monkeypatch.setenv(variable, str(home / "studio"))
    assert run("plugin", "install", "blender").exit_code == 0
    assert (home / "studio" / folder / FILE_OF["blender"]).is_file()


def test_blender_itself_finds_the_add_on(home, run):
    blender = [program("blender"), "-b", "--python-exit-code", "1", "--python-expr"]
    subprocess.run([*blender, "import bpy; bpy.ops.wm.save_userpref()"], check=True)
    assert run("plugin", "install", "blender").exit_code == 0
    subprocess.run([*blender, "import otio_shots_blender"], check=True)


def test_no_blender_is_one_clear_line(home, run):
    result = run("plugin", "install", "blender")
    assert (result.exit_code, result.stderr.count("\n"), list(home.iterdir())) == (1, 1, [])
    assert "no settings of Blender 3.4 or newer" in result.stderr


@pytest.mark.parametrize("editor", FILE_OF)
def test_our_own_files_are_updated_and_removed(tmp_path, run, monkeypatch, editor):
    (tmp_path / "other.py").write_text("theirs")
    run("plugin", "install", editor, "--folder", tmp_path)
    monkeypatch.setattr(install, "COMMAND", ("/moved/python",))
    assert run("plugin", "install", editor, "--folder", tmp_path).exit_code == 0
    assert "/moved/python" in (tmp_path / FILE_OF[editor]).read_text()
    assert run("plugin", "uninstall", editor, "--folder", tmp_path).exit_code == 0
    assert list(tmp_path.iterdir()) == [tmp_path / "other.py"]
    assert "Not installed" in run("plugin", "uninstall", editor, "--folder", tmp_path).stderr


@pytest.mark.parametrize("editor", FILE_OF)
@pytest.mark.parametrize("ours_once", [True, False])
def test_edited_and_foreign_files_are_replaced_only_by_force(tmp_path, run, editor, ours_once):
    if ours_once:
        run("plugin", "install", editor, "--folder", tmp_path)
    target = tmp_path / FILE_OF[editor]
    target.parent.mkdir(exist_ok=True)
    with target.open("a") as file:
        file.write("my own line")
    before = contents(tmp_path)
    for action in ("install", "uninstall"):
        result = run("plugin", action, editor, "--folder", tmp_path)
        assert (result.exit_code, contents(tmp_path)) == (1, before)
        assert f"{target}: was edited or is not ours" in result.stderr
    assert run("plugin", "install", editor, "--folder", tmp_path, "--force").exit_code == 0
    assert "my own line" not in target.read_text()


def test_any_path_to_the_command_survives(tmp_path, run, monkeypatch):
    path = 'C:\\Users\\Zoë "映" ]] \\1 \'%\\1python.exe'
    monkeypatch.setattr(install, "COMMAND", (path,))
    lines = {}
    for editor, name in FILE_OF.items():
        run("plugin", "install", editor, "--folder", tmp_path)
        (lines[editor],) = (
            line for line in (tmp_path / name).read_text().splitlines() if "COMMAND = " in line
        )
    assert ast.literal_eval(lines["blender"].removeprefix("COMMAND = ")) == [path]
    assert (
        subprocess.check_output(
            [program("lua5.1"), "-e", f"{lines['resolve']} io.write(COMMAND[1])"]
        ).decode()
        == path
    )


def test_a_wheel_installs_the_same_files_as_the_checkout(tmp_path, run):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    assert not (site / "plugins").exists()
    for editor in FILE_OF:
        run("plugin", "install", editor, "--folder", tmp_path / "from_checkout")
        command = [sys.executable, "-m", "otio_shots", "plugin", "install", editor, "--folder", "from_wheel"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    assert contents(tmp_path / "from_wheel") == contents(tmp_path / "from_checkout") != {}
