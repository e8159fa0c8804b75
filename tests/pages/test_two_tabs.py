"""Two tabs and the command line make random changes to one gallery file, which must match a plain model."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from typer.testing import CliRunner

from facelib import FacelibError, Gallery
from facelib.cli.commands import app
from facelib.recognition.store import FileStore
from facelib.ui.state.gallery_file import GalleryFile
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import Workspace

KEYS = ["a", "b", "c"]
tabs, keys, names = st.sampled_from([0, 1]), st.sampled_from(KEYS), st.sampled_from(["Ada", "Bob"])


class Tabs(RuleBasedStateMachine):
    """The model maps each photo to its name and role. A tab acts on what it saw when it last looked."""

    def __init__(self, path, view):
        super().__init__()
        self.path, self.model, self.undone = path, {}, [{}, {}]
        self.views = {key: replace(view, name=key, digest=key) for key in KEYS}
        for each in self.views.values():
            each.templates.update(view.templates)
        Gallery().save(path)
        self.restart()

    def change(self, keys, **label):
        self.model |= {key: self.model[key] | label for key in keys if key in self.model}

    def held_by(self, person):
        return [key for key, label in self.model.items() if label["person"] == person]

    def command(self, name, *words):
        with suppress(FacelibError):
            CliRunner().invoke(app, [name, str(self.path), *words], catch_exceptions=False)

    def check(self, tab):
        space = self.tabs[tab]
        assert {k: {"person": s.person, "to_enrol": s.to_enrol} for k, s in space.shots.items()} == self.model
        enrolled = {(m["person"], key) for key, m in self.model.items() if m["person"] and m["to_enrol"]}
        assert {(name, view.digest) for name, view in space.gallery.enrolments()} == enrolled
        assert space.saving.automatic and not space.unsaved

    @rule()
    def restart(self):
        file = GalleryFile(FileStore(self.path), writable=True)
        self.tabs, self.undone = [Workspace(file), Workspace(file)], [{}, {}]
        self.check(0)

    @rule(tab=tabs)
    def look(self, tab):
        self.tabs[tab].refresh()
        self.check(tab)

    @rule(tab=tabs, key=keys, name=names | st.just(""))
    def upload(self, tab, key, name):
        self.look(tab)
        view = self.views[key]
        self.tabs[tab].bring([Shot(key, key, view.jpeg, fit=view.fit, automatic=view.fit, view=view)])
        self.tabs[tab].name([key], name)
        self.model[key] = {"person": name, "to_enrol": True}
        self.check(tab)

    @rule(
        tab=tabs,
        key=keys,
        label=st.one_of(st.builds(dict, person=names), st.builds(dict, to_enrol=st.booleans())),
    )
    def edit(self, tab, key, label):
        self.change({key} & self.tabs[tab].shots.keys(), **label)
        self.tabs[tab].label([key], **label)
        self.check(tab)

    @rule(tab=tabs, person=names, name=names)
    def rename(self, tab, person, name):
        self.tabs[tab].rename(person, name)
        self.change(self.held_by(person), person=name)
        self.check(tab)

    @rule(tab=tabs, key=keys)
    def remove(self, tab, key):
        if key in self.tabs[tab].shots:
            self.tabs[tab].remove([key])
            self.undone[tab] = {key: self.model.pop(key)} if key in self.model else {}
            self.check(tab)

    @rule(tab=tabs, person=names)
    def remove_person(self, tab, person):
        self.tabs[tab].remove_person(person)
        self.undone[tab] = {key: self.model.pop(key) for key in self.held_by(person)} or self.undone[tab]
        self.check(tab)

    @rule(tab=tabs)
    def undo(self, tab):
        self.tabs[tab].undo()
        self.model, self.undone[tab] = self.undone[tab] | self.model, {}
        self.look(tab)

    @rule(key=keys, name=names)
    def enrol_beside_the_app(self, key, name):
        if key not in self.model:
            Gallery.load(self.path).adding([(name, self.views[key])]).save(self.path)
            self.model[key] = {"person": name, "to_enrol": True}

    @rule(person=names, name=names)
    def rename_by_command(self, person, name):
        self.command("rename", person, name, "--force")
        self.change(self.held_by(person), person=name)

    @rule(key=keys)
    def remove_by_command(self, key):
        self.command("remove", "--source", key)
        self.model.pop(key, None)

    @invariant()
    def the_file_is_the_model(self):
        held = [
            (label.digest, label.person, label.to_enrol) for label in FileStore(self.path).labels().values()
        ]
        assert sorted(held) == sorted((key, m["person"], m["to_enrol"]) for key, m in self.model.items())


def test_random_changes_match_the_model(tmp_path, gallery):
    paths, view = (tmp_path / f"{n}.gallery" for n in count()), gallery.person("Oak").views[0]
    run_state_machine_as_test(
        lambda: Tabs(next(paths), view), settings=settings(max_examples=25, stateful_step_count=30)
    )
