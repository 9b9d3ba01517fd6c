"""A small fight. Space or a click goes on, Tab changes the language, and the wheel scrolls the loot.

Chinese and Arabic use installed fonts, such as Noto Sans CJK and Noto Sans Arabic.
"""

import itertools
import math
import random
from typing import NamedTuple

import art
import pygame
from reward_list import ROW, RewardList
from story import WORDS

from glyphfx import Canvas, Counter, Emitter, Gradient, Style, Text, Typewriter, Typing, warm_up

SIZE = 960, 540
BOX, LOOT = pygame.Rect(24, 386, 912, 130), pygame.Rect(666, 92, 270, 250)
SLIME = pygame.Vector2(370, 356)
SPEECH = Style.load("dialogue").replace(
    size=30, effects="{size}{#fade}", typing=Typing(cps=40, hide="together")
)
LIT = Gradient(["#fffbd0", "#ffb52e"])
ATTACKS = {  # the numbers' style, how many there are, and the sparks' colours
    "strike": ("damage", 3, ["white", "gold"]),
    "fire": ("fire", 5, ["orangered", "gold"]),
    "ice": ("ice", 7, ["white", "deepskyblue"]),
}


class Button(NamedTuple):
    text: Text
    center: tuple[float, float]

    def holds(self, point):
        return pygame.Rect(self.text.box(self.center, anchor="center")).inflate(24, 12).collidepoint(point)

    def draw(self, canvas, lit):
        canvas.draw(self.text, self.center, anchor="center", fill=LIT if lit else None, scale=1 + lit / 10)


class Hit(NamedTuple):
    number: Text
    sparks: Emitter
    pos: pygame.Vector2
    time: float


class Game:
    def __init__(self):
        self.backdrop = art.night(SIZE)
        for box in BOX, LOOT:
            art.panel(box.size).draw(self.backdrop, box.topleft)
        self.body, self.eye = art.slime()
        self.help = Text("Space: go on  ·  Tab: language  ·  Wheel: scroll", "dialogue", size=14)
        self.tabs = {}
        for number, (language, words) in enumerate(WORDS.items()):
            name = Text(words["name"], "label", size=18, language=language)
            if name.missing:
                name = name.replace(markup=language)
            self.tabs[language] = Button(name, (68 + 96 * number, 40))
        self.chance, self.loot = random.Random(7), RewardList(LOOT)
        self.finds, self.hits = [("coin", 40), ("ruby", 1), ("coin", 15), ("sapphire", 2)], []
        self.drops = itertools.cycle(reversed(art.ICONS))
        self.t, self.struck, self.mouse = 0, -math.inf, (0, 0)
        self.score = Counter("gold", format="{:06}", count=0.8, size=44)
        self.speak("en")

    def speak(self, language):
        self.language, words = language, WORDS[language]
        area = {"width": BOX.width - 64, "height": BOX.height - 40, "overflow": "page"}
        story = Text(words["story"], SPEECH, values=words, language=language, **area)
        if story.missing:
            words = WORDS["en"]
            notice = f"No installed font can show {language}: try Noto Sans."
            story = Text(notice, SPEECH, **area)
        self.words, self.line = words, Typewriter(story)
        self.speaker = Text(words["speaker"], "label", size=20, fill="#ffe08a", language=language)
        self.choices = {
            attack: Button(Text(label, "label", size=24, language=language), (300 + 180 * number, 478))
            for number, (attack, label) in enumerate(words["choices"].items())
        }
        self.loot.rows.clear()
        for find in self.finds:
            self.list_find(*find)

    def list_find(self, icon, count):
        rare, name = icon in ("blade", "star"), self.words["loot"][icon]
        self.loot.add(icon, "<rainb>" * rare + name, count, rare, language=self.language)

    def attack(self, kind):
        style, count, colors = ATTACKS[kind]
        for number in range(count):
            damage, side = self.chance.randint(40, 999) * 3 // count, (number + 0.5) / count - 0.5
            pos = SLIME + pygame.Vector2(300 * side, -110 - 50 * (number % 2))
            sparks = Emitter(
                burst=24, speed=(60, 260), gravity=(0, 400), colors=colors, blend="add", seed=damage
            )
            self.hits.append(Hit(Text(f"{{pop}}{damage}", style, size=40), sparks, pos, self.t + number / 14))
            self.score.value += damage
        self.struck = self.t
        self.finds.append((next(self.drops), self.chance.randint(1, 9)))
        self.list_find(*self.finds[-1])
        self.loot.scroll_by(math.inf)

    def handle(self, event):
        if event.type == pygame.MOUSEMOTION:
            self.mouse = event.pos
        elif event.type == pygame.MOUSEWHEEL:
            self.loot.scroll_by(-event.y * ROW)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            languages = list(WORDS)
            self.speak(languages[(languages.index(self.language) + 1) % len(languages)])
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            self.click(None)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.click(event.pos)

    def click(self, point):
        if language := under(point, self.tabs):
            self.speak(language)
        elif not self.line.done:
            self.line.advance()
        elif attack := under(point, self.choices):
            self.attack(attack)

    def update(self, dt):
        self.t += dt
        if any(event.name == "roar" for event in self.line.update(dt)):
            self.struck = self.t
        self.hits = [hit for hit in self.hits if self.t - hit.time < 1.2]
        self.loot.update(dt)
        self.score.update(dt)

    def draw(self, screen):
        screen.blit(self.backdrop, (0, 0))
        with Canvas(screen) as canvas:
            self.draw_fight(canvas)
            self.draw_dialogue(canvas)
            self.loot.draw(canvas, self.t)
            canvas.draw(self.score, (LOOT.right, 46), anchor="midright")
            canvas.draw(self.help, (BOX.centerx, BOX.top - 8), anchor="midbottom", opacity=0.7)
            for language, tab in self.tabs.items():
                tab.draw(canvas, lit=language == self.language or tab.holds(self.mouse))

    def draw_fight(self, canvas):
        since = self.t - self.struck
        squash = 1 + math.sin(self.t * 4) * 0.03 + 0.2 * math.exp(-4 * since) * math.cos(self.t * 24)
        flash = "white" if since < 0.07 else None
        canvas.draw(self.body, SLIME, anchor="midbottom", scale=(squash, 1 / squash), fill=flash)
        for side in -24, 24:
            canvas.draw(self.eye, SLIME + pygame.Vector2(side * squash, -88 / squash), anchor="center")
        for number, sparks, pos, time in self.hits:
            age = self.t - time  # nothing is drawn at a negative time
            canvas.draw(sparks, pos, t=age)
            canvas.draw(
                number, (pos.x, pos.y - 70 * age), t=age, anchor="center", opacity=min(1, 3.6 - 3 * age)
            )

    def draw_dialogue(self, canvas):
        reach = (BOX.width / 2 - 56) * (-1 if self.words is WORDS["ar"] else 1)
        start, end = BOX.centerx - reach, BOX.centerx + reach
        canvas.draw(self.speaker, (start, BOX.top), anchor="center")
        canvas.draw(self.line, BOX.center, anchor="center")
        if self.line.waiting:
            canvas.draw(art.ARROW, (end, BOX.bottom - 28 + 4 * math.sin(self.t * 8)), anchor="center")
        if self.line.done:
            for choice in self.choices.values():
                choice.draw(canvas, lit=choice.holds(self.mouse))


def under(point, buttons):
    return next((key for key, button in buttons.items() if point and button.holds(point)), None)


def main():
    warm_up()
    screen = pygame.display.set_mode(SIZE)
    pygame.display.set_caption("glyphfx demo")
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
