"""A visual novel. Type a name, then go on with Space or a click. The wheel opens the backlog.

It saves to visual_novel.json in the current folder.
"""

import json
import math
from pathlib import Path
from typing import NamedTuple

import art
import pygame

from glyphfx import Canvas, GlyphfxError, Shape, SoftRect, Style, Text, TextLog, Typewriter, Typing, warm_up

SIZE, SAVE = (960, 540), Path("visual_novel.json")
BOX, FIELD, LOG = (
    pygame.Rect(24, 380, 912, 140),
    pygame.Rect(280, 250, 400, 64),
    pygame.Rect(120, 64, 720, 420),
)
SPEEDS, SIZES = {"slow": 0.5, "normal": 1, "fast": 3}, {"small": 26, "large": 36}
LONGEST_NAME, LIT = 12, "#ffd45e"
PLAIN = Style.load("dialogue").replace(size=26)
SPEECH = PLAIN.replace(effects="{fade}{#fade d=0.15s}", typing=Typing(cps=40, hide="together"))
NOTICE = Style.load("label").replace(size=18, typing=Typing(by="all", hide_at=2.5))


class Line(NamedTuple):
    speaker: str
    markup: str
    then: str | dict[str, str]
    """The next line, or for each line that can be chosen, its label."""


SCRIPT = {
    "start": Line(
        "Mira",
        "You came, <var=name>.<waitinput> The lighthouse has been dark for three nights, and the "
        "ferry is due before dawn. Nobody in the village will climb the stairs. They say something up there "
        "<?shake><shake>breathes</shake>. I say that a lamp is only a lamp.",
        "ask",
    ),
    "ask": Line(
        "Mira", "Will you come up with me?", {"climb": "Lead the way.", "wait": "I'll keep watch here."}
    ),
    "climb": Line(
        "<var=name>",
        "Two hundred steps... and it's an <wave>owl</wave>, asleep on the wick.<page><?dawn>There. It's lit.",
        "end",
    ),
    "wait": Line(
        "Mira", "Suit yourself.<waitfor=0.8s><?shake> <shake>Ow!</shake> Who put a step there?", "ask"
    ),
    "end": Line(
        "Mira", "And there's the ferry. <color=gold>Thank you</color>, <var=name>.", {"start": "Begin again"}
    ),
}


class Menu:
    """A text whose links light up under the mouse."""

    def __init__(self, text, pos, anchor):
        self.text, self.box = text, pygame.Rect(text.box(pos, anchor=anchor))

    def at(self, point):
        return self.text.link_at(*inside(self.box, point))

    def draw(self, canvas, mouse):
        canvas.draw(self.text, self.box.topleft, fill={self.at(mouse): LIT})


class NameField:
    """One line that can be edited. The selection runs between `mark` and `index`."""

    def __init__(self):
        self.text = Text("<var=name>", PLAIN, values={"name": "Robin"}, size=34, width=FIELD.width - 40)
        self.box = pygame.Rect(self.text.box(FIELD.center, anchor="center"))
        self.mark, self.index = 0, len(self.text.characters)

    @property
    def selected(self):
        return range(*sorted((self.mark, self.index)))

    def move(self, index, selecting=False):
        self.index = min(max(index, 0), len(self.text.characters))
        self.mark = self.mark if selecting else self.index

    def write(self, typed):
        old, chosen = self.text.characters, self.selected
        text = self.text.replace(values={"name": "".join([*old[: chosen.start], typed, *old[chosen.stop :]])})
        if len(text.characters) <= LONGEST_NAME and len(text.lines) == 1:
            self.text = text
            self.move(chosen.stop + len(text.characters) - len(old))

    def handle(self, event):
        steps = {
            pygame.K_LEFT: -1,
            pygame.K_RIGHT: 1,
            pygame.K_HOME: -LONGEST_NAME,
            pygame.K_END: LONGEST_NAME,
        }
        if event.type == pygame.TEXTINPUT:
            self.write(event.text)
        elif event.type == pygame.KEYDOWN and event.key in steps:
            self.move(self.index + steps[event.key], event.mod & pygame.KMOD_SHIFT)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if not self.selected:
                self.move(self.index + (1 if event.key == pygame.K_DELETE else -1), selecting=True)
            self.write("")
        elif is_click(event) and FIELD.collidepoint(event.pos):
            self.move(self.text.index_at(*inside(self.box, event.pos)))
        elif event.type == pygame.MOUSEMOTION and event.buttons[0] and FIELD.collidepoint(event.pos):
            self.move(self.text.index_at(*inside(self.box, event.pos)), selecting=True)

    def draw(self, canvas, t):
        for x, y, *size in self.text.boxes(self.selected):
            canvas.draw(Shape.rect(size, 4, "#5b54c9"), (self.box.x + x, self.box.y + y))
        canvas.draw(self.text, self.box.topleft, fill={self.selected: LIT})
        if t % 1 < 0.6:
            x, y, _, height = self.text.caret(self.index)
            canvas.draw(Shape.rect((2, height)), (self.box.x + x - 1, self.box.y + y))


class Game:
    def __init__(self):
        self.backdrop = art.night(SIZE)
        self.panels = {box.size: art.panel(box.size) for box in (BOX, FIELD, LOG)}
        self.prompt = Text(
            "<wave a=2px>What is your name?</wave>\n<size=18px>Enter begins", PLAIN, size=40, align="center"
        )
        self.field, self.line, self.reading_back = NameField(), None, False
        self.speed, self.size = "normal", "small"
        self.t, self.mouse, self.shaken, self.lamp = 0, (0, 0), -math.inf, False
        self.notify("")
        self.make_toolbar()

    def make_toolbar(self):
        labels = {"log": "Backlog", "save": "Save", "load": "Load", "speed": f"Speed: {self.speed}"}
        markup = links(labels | {"size": f"Text: {self.size}"}, "<space=1.5em>")
        self.toolbar = Menu(Text(markup, PLAIN, size=18), (SIZE[0] - 24, 18), "topright")

    def notify(self, words):
        self.notice = Text("{#fade}<var=words>", NOTICE, values={"words": words})
        self.notified = self.t

    def begin(self, name):
        self.values, self.history, self.backlog = {"name": name}, [], new_backlog()
        self.say("start")

    def typewriter(self, key, values):
        area = {"width": BOX.width - 96, "height": BOX.height - 36, "overflow": "page"}
        return Typewriter(Text(SCRIPT[key].markup, SPEECH, values=values, size=SIZES[self.size], **area))

    def say(self, key, line=None):
        self.key, self.line = key, line or self.typewriter(key, self.values)
        self.line.speed, then = SPEEDS[self.speed], SCRIPT[key].then
        self.speaker = Text(SCRIPT[key].speaker, "label", values=self.values, size=22, fill=LIT)
        self.choices = None
        if isinstance(then, dict):
            text = Text(links(then, "\n"), "label", size=28, align="center", line_height=1.8)
            self.choices = Menu(text, (BOX.centerx, BOX.top - 50), "midbottom")

    def go_on(self, choice=None):
        if not self.line.done:
            self.line.advance()
        elif choice or not self.choices:
            self.history.append((self.key, choice))
            write_down(self.backlog, self.key, choice, self.values)
            self.lamp &= choice != "start"
            self.say(choice or SCRIPT[self.key].then)

    def save(self):
        game = {"values": self.values, "history": self.history, "lamp": self.lamp, "key": self.key}
        try:
            draft = SAVE.with_suffix(".tmp")
            draft.write_text(json.dumps(game | {"line": self.line.state()}), "utf-8")
            draft.replace(SAVE)
        except OSError as error:
            return self.notify(f"Not saved: {error.strerror}")
        self.notify("Saved")

    def load(self):
        try:
            game = json.loads(SAVE.read_bytes())
            values, history, lamp, key = (game[name] for name in ("values", "history", "lamp", "key"))
            line, backlog = self.typewriter(key, values), new_backlog()
            line.restore(game["line"])
            for said, choice in history:
                write_down(backlog, said, choice, values)
        except FileNotFoundError:
            return self.notify("Nothing has been saved yet")
        except (OSError, ValueError, LookupError, TypeError, GlyphfxError):
            return self.notify("The saved game is damaged, or is for another story")
        self.values, self.history, self.backlog = values, history, backlog
        self.lamp, self.reading_back = bool(lamp), False
        self.say(key, line)
        self.notify("Loaded")

    def command(self, name):
        if name == "load":
            self.load()
        elif name == "speed":
            self.speed = after(self.speed, SPEEDS)
        elif name == "size":
            self.size = after(self.size, SIZES)
        elif not self.line:
            self.notify("Give a name first")
        elif name == "save":
            self.save()
        else:
            self.reading_back, self.backlog.scroll = not self.reading_back, 0
        if self.line and name == "speed":
            self.line.speed = SPEEDS[self.speed]
        elif self.line and name == "size":  # the line goes on from the same letter, in its new layout
            line = self.typewriter(self.key, self.values)
            line.restore(self.line.state())
            self.say(self.key, line)
        self.make_toolbar()

    def handle(self, event):
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.MOUSEMOTION:
            self.mouse = event.pos
        if is_click(event) and (name := self.toolbar.at(event.pos)):
            self.command(name)
        elif not self.line:
            self.field.handle(event)
            if key == pygame.K_RETURN and (name := self.field.text.plain.strip()):
                self.begin(name)
        elif event.type == pygame.MOUSEWHEEL:
            self.backlog.scroll += 40 * event.y * self.reading_back
            self.reading_back |= event.y > 0
        elif self.reading_back:
            if is_click(event) or key in (pygame.K_SPACE, pygame.K_ESCAPE):
                self.command("log")
        elif is_click(event):
            self.go_on(self.choices and self.choices.at(event.pos))
        elif key in (pygame.K_SPACE, pygame.K_RETURN):
            self.go_on()

    def update(self, dt):
        self.t += dt
        for event in self.line.update(dt) if self.line and not self.reading_back else ():
            if event.name == "shake":
                self.shaken = self.t
            self.lamp |= event.name == "dawn"

    def draw(self, screen):
        screen.blit(self.backdrop, (0, 0))
        jolt = 14 * math.exp(-6 * (self.t - self.shaken)) * math.sin(60 * self.t)
        with Canvas(screen) as canvas:
            canvas.draw(art.TOWER, (760 + jolt, 330), anchor="midbottom")
            canvas.draw(art.LAMP, (760 + jolt, 152), anchor="center", opacity=self.lamp)
            panel = FIELD if not self.line else LOG if self.reading_back else BOX
            canvas.draw(self.panels[panel.size], panel.topleft)
            if not self.line:
                canvas.draw(self.prompt, (FIELD.centerx, FIELD.top - 20), anchor="midbottom", t=self.t)
                self.field.draw(canvas, self.t)
            elif self.reading_back:
                with canvas.clip(SoftRect(LOG.inflate(0, -24), (0, 8))):
                    canvas.draw(self.backlog, LOG.center, anchor="center")
            else:
                self.draw_dialogue(canvas)
            self.toolbar.draw(canvas, self.mouse)
            canvas.draw(self.notice, (28, 18), t=self.t - self.notified)

    def draw_dialogue(self, canvas):
        canvas.draw(self.speaker, (BOX.left + 40, BOX.top), anchor="midleft")
        canvas.draw(self.line, (BOX.left + 36, BOX.top + 26))
        if self.line.done and self.choices:
            self.choices.draw(canvas, self.mouse)
        elif self.line.waiting or self.line.done:
            canvas.draw(
                art.ARROW, (BOX.right - 34, BOX.bottom - 28 + 4 * math.sin(self.t * 8)), anchor="center"
            )


def new_backlog():
    style = PLAIN.replace(size=22, valign="bottom", intensity=0)
    return TextLog(style, LOG.width - 64, LOG.height - 24, gap=12)


def write_down(backlog, key, choice, values):
    speaker, markup, then = SCRIPT[key]
    backlog.add(f"<color={LIT}>{speaker}</color>\n{markup}", values, still=True)
    if choice:
        backlog.add(f"<color={LIT}><var=name></color>\n<i>{then[choice]}", values, still=True)


def links(labels, between):
    return between.join(f"<link={key}>{label}</link>" for key, label in labels.items())


def inside(box, point):
    return point[0] - box.x, point[1] - box.y


def is_click(event):
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT


def after(key, options):
    keys = list(options)
    return keys[(keys.index(key) + 1) % len(keys)]


def main():
    warm_up()
    screen = pygame.display.set_mode(SIZE)
    pygame.display.set_caption("The Dark Lighthouse")
    game, clock = Game(), pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            game.handle(event)
        game.update(clock.tick(60) / 1000)
        game.draw(screen)
        pygame.display.flip()


if __name__ == "__main__":
    main()
