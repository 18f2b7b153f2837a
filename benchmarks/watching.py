"""Timing in the browser: from an input event to the frame that shows its result."""

import numpy as np

# Notes, for each change under an element, the time from the last input event until that frame has been painted.
_WATCH = """(element, type) => {
    window.watcher?.disconnect();
    window.delays = [];
    window.efforts = [];  // milliseconds that the page's own code took
    let since = null, begun;
    addEventListener(type, (event) => { since = event.timeStamp; begun = performance.now(); }, true);
    window.watcher = new MutationObserver(() => {
        const start = since;
        since = null;
        if (start !== null) efforts.push(performance.now() - begun);
        // Pointer moves are handled inside a frame; anything else waits for the next.
        const afterPaint = () => setTimeout(() => delays.push(performance.now() - start));
        if (start !== null) type === "pointermove" ? afterPaint() : requestAnimationFrame(afterPaint);
    });
    watcher.observe(element, { subtree: true, childList: true, characterData: true, attributes: true });
}"""

_COUNT_FRAMES = """() => {
    window.frameTimes = [];
    const tick = (time) => { frameTimes.push(time); requestAnimationFrame(tick); };
    requestAnimationFrame(tick);
}"""


def delays(page, watched, event, actions, *, pause=0):
    """Seconds from each action's `event` to the painted change in `watched`. Every action must change it."""
    watched.evaluate(_WATCH, event)
    for count, action in enumerate(actions, 1):
        action()
        page.wait_for_function(f"delays.length >= {count}", polling=5)
        page.wait_for_timeout(pause)
    return np.array(page.evaluate("delays")) / 1000


def dragging(page, watched, start, *, moves=200):
    """Drag in circles. Gives the seconds from each pointer move to its painted number, and the frames a second."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 5, start[1])
    watched.evaluate(_WATCH, "pointermove")
    page.evaluate(_COUNT_FRAMES)
    for angle in np.arange(moves) * 0.3:
        page.mouse.move(start[0] + 12 * np.cos(angle), start[1] + 12 * np.sin(angle))
    seconds, frames = page.evaluate("[delays, frameTimes]")
    page.mouse.up()
    return np.array(seconds) / 1000, 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
