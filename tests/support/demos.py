"""Using a demo without a browser."""

import asyncio

from markupsafe import Markup

from friends_who_tell.app.ui.demo import Offstage


class Stage:
    """One demo with its choices and its host. `stage["piece"]` is the text that a reader would see."""

    def __init__(self, demo, choices, **texts):
        self.choices, self.host = choices(), Offstage()
        assert not self.choices.take({name: str(text) for name, text in texts.items()})
        self.demo = demo(self.choices, self.host)

    def html(self, piece):
        return self.demo.panes[piece].object

    def __getitem__(self, piece):
        return Markup(self.html(piece)).striptags()

    def act(self, *actions, **args):
        """Call the actions one straight after another, and wait for the work that they start."""

        async def run():
            for action in actions:
                self.demo.act(action, args)
            while self.demo.job:
                await self.demo.job
                await asyncio.sleep(0)

        asyncio.run(run())
        return self
