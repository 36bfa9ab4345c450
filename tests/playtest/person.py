"""Uses the page as a person would: by real clicks, taps and keys, on what can be seen."""

import json
from random import Random

from tests.report.browser import DESKTOP, OVERFLOWING, PHONE, watched

UNTIL = """new Promise((resolve, reject) => {
  const main = document.querySelector("main"), start = Date.now();
  (function look() {
    if (%s) resolve(main.dataset.phase);
    else if (Date.now() - start > 90000) reject(new Error(document.body.innerText));
    else setTimeout(look, 4);
  })();
})"""
AT_REST = 'main.ariaBusy === "false" && main.dataset.phase && main.dataset.phase !== "bots"'
# A point at which the element is what a pointer would hit.
AIM = """(node => {
  node.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = node.getBoundingClientRect();
  const shares = [0.5, 0.25, 0.75];
  return shares.flatMap(a => shares.map(b => [left + a * width, top + b * height].map(Math.round)))
    .find(point => node.contains(document.elementFromPoint(...point)));
})(%s)"""


class ChromiumTab:
    def __init__(self, context):
        self.opened = watched(context.new_page(), lambda url: url.startswith(self.address))
        self.page, self.problems = self.opened.page, self.opened.problems
        self.run, self.reload = self.page.evaluate, self.page.reload
        self.tap, self.press = self.page.touchscreen.tap, self.page.keyboard.press

    def open(self, address, width, height):
        self.address = address
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(address)

    def close(self):
        self.page.goto("about:blank")
        self.problems.clear()

    def click(self, x, y, nth=1):
        """`nth` is 2 for the second half of a double click."""
        self.page.mouse.move(x, y)
        self.page.mouse.down(click_count=nth)
        self.page.mouse.up(click_count=nth)


def nodes(selector):
    return f"[...document.querySelectorAll({json.dumps(selector)})]"


class Person:
    """`hand` is "mouse", "keyboard" or "touch", which also has a phone's screen."""

    def __init__(self, tab, address, hand):
        self.tab, self.hand, self.random = tab, hand, Random(1)
        tab.open(address, *((PHONE, 700) if hand == "touch" else (DESKTOP, 800)))
        self.until("main.dataset.phase")

    def until(self, condition):
        return self.tab.run(UNTIL % condition)

    def phase(self):
        """Once the page waits for the person."""
        return self.until(AT_REST)

    def texts(self, selector):
        """Of those that can be seen."""
        seen = f"{nodes(selector)}.filter(node => node.checkVisibility())"
        return self.tab.run(f"{seen}.map(node => node.ariaLabel ?? node.textContent)")

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def overflowing(self):
        return self.tab.run(f"({OVERFLOWING})()")

    def aim(self, selector, nth=0):
        point = self.tab.run(AIM % f"{nodes(selector)}[{nth}]")
        assert point, f"{selector} is hidden or covered"
        return point

    def has_focus(self, selector):
        return self.tab.run(f"document.activeElement.matches({json.dumps(selector)})")

    def use(self, selector, nth=0):
        """By keyboard, it is whichever of them Tab comes to first."""
        if self.hand != "keyboard":
            return (self.tab.tap if self.hand == "touch" else self.tab.click)(
                *self.aim(selector, nth)
            )
        for _ in range(80):
            if self.has_focus(selector):
                return self.tab.press("Enter")
            ahead = f"document.activeElement.compareDocumentPosition({nodes(selector)}[0]) & 4"
            self.tab.press("Tab" if self.tab.run(ahead) else "Shift+Tab")
        raise AssertionError(f"Tab never comes to {selector}")

    def type(self, text):
        for letter in text:
            self.tab.press(letter)

    def hurry(self):
        """Turn off the pause before each bot's move."""
        if not self.tab.run('document.querySelector("#pause").checked'):
            return
        self.tab.click(*self.aim("#pause"))

    def choose(self, selector):
        """Use any one of these."""
        if self.hand == "keyboard":
            assert self.has_focus(selector), "the focus is not where the next choice is made"
            if not self.texts("#selection"):
                self.tab.press(self.random.choice(["ArrowRight", "ArrowDown", "ArrowLeft"]))
            return self.tab.press(self.random.choice(["Enter", "Space"]))
        return self.use(selector, self.random.randrange(self.tab.run(f"{nodes(selector)}.length")))

    def play_on(self, choices, most=1500):
        """Choose at random until the game is over. Yields the phase before each step."""
        for _ in range(most):
            yield (phase := self.phase())
            if phase in ("over", "error"):
                return
            if phase == "choose":
                self.choose(choices)
            else:
                self.use({"reveal": "#continue", "handover": "#ready"}[phase])
        raise AssertionError("the game does not end")
