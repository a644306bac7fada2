"""The page's load time and input latency, in Chromium with the CPU throttled by a factor of four.

Eight players join a game near its end, where a turn is slowest to solve. A tap is timed until its
frame is painted. The taps are spaced like a fast player's, because the page solves a turn in the
intervals. The page is then reloaded, and timed until it has painted the resumed game.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright
from timing import print_row

from hotdice import rulebook
from hotdice.player import web

CPU_THROTTLING_RATE = 4
TAP_COUNT = 150
TAP_INTERVAL_MS = 150
NEXT_PAINT = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
STORE_SAVED_GAME = """() => {
    const { game, storageKey, goals, target } = hotdice.game.data;
    const players = [..."ABCDEFGH"].map((name, playerIndex) => {
        const start = game === "farkle" ? { score: `${target - 2500 - 100 * playerIndex}` } : {};
        return { name, start };
    });
    const saved = { practice: false, goal: goals[0].id, players, seed: 1, steps: [], typed: "" };
    localStorage[storageKey] = JSON.stringify({ version: 1, ...saved });
}"""
MEASURE_TAP_LATENCIES = f"""async ([tapCount, intervalMs]) => {{
    const latencies = [];
    let seed = 14;
    while (latencies.length < tapCount && !document.querySelector(".summary")) {{
        seed = (seed * 48271) % 2147483647;
        // Measuring from the scheduled time includes any wait for the main thread.
        const scheduledTime = performance.now() + intervalMs;
        await new Promise((resolve) => setTimeout(resolve, intervalMs));
        document.querySelector(`#primary-move, [data-key="${{1 + (seed % 6)}}"]`).click();
        await {NEXT_PAINT};
        latencies.push(performance.now() - scheduledTime);
    }}
    return latencies;
}}"""
RECORD_LOAD_TIME = f"""window.loadTime = new Promise((resolve) => {{
    const observer = new MutationObserver(async () => {{
        if (!document.querySelector("[data-ready]")) return;
        await {NEXT_PAINT};
        resolve(performance.now());
    }});
    observer.observe(document, {{ subtree: true, attributes: true }});
}})"""


def measure_page(browser: Browser, path: Path) -> tuple[float, list[float]]:
    """Return the load time and the latency of each tap, in milliseconds."""
    context = browser.new_context(viewport={"width": 390, "height": 844})
    tab = context.new_page()
    session = context.new_cdp_session(tab)
    session.send("Emulation.setCPUThrottlingRate", {"rate": CPU_THROTTLING_RATE})
    tab.goto(path.as_uri())
    tab.wait_for_selector("[data-ready]")
    tab.evaluate(STORE_SAVED_GAME)
    tab.reload()
    tab.wait_for_selector(".play")
    tap_latencies_ms = tab.evaluate(MEASURE_TAP_LATENCIES, [TAP_COUNT, TAP_INTERVAL_MS])
    tab.add_init_script(RECORD_LOAD_TIME)
    tab.reload()
    load_time_ms = tab.evaluate("loadTime")
    context.close()
    return load_time_ms, tap_latencies_ms


def main(presets: list[str]) -> None:
    chromium_path = shutil.which("chromium") or shutil.which("google-chrome")
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        for preset in presets:
            path = Path(directory, f"{preset}.html")
            size_bytes = web.save_page(preset, str(path)).bytes
            load_time_ms, tap_latencies_ms = measure_page(browser, path)
            print_row(f"page, {preset}: size", f"{size_bytes / 1e6:.1f} MB")
            print_row(f"page, {preset}: ready", f"{load_time_ms / 1000:.2f} s")
            print_row(
                f"page, {preset}: the median and the slowest tap",
                f"{median(tap_latencies_ms):.0f} ms, {max(tap_latencies_ms):.0f} ms",
            )


if __name__ == "__main__":
    main(sys.argv[1:] or [*rulebook.SUMMARIES])
