#include "test/support/browser.h"

#include <stdexcept>

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc::test {

std::string in_browser(const Sandbox& box, std::string_view expression, Window window) {
  const std::string helpers = R"(
    const all = (selector) => [...document.querySelectorAll(selector)];
    const lightness = (colour) => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);
    const commands = (index) => [...all(".inspector")[index].querySelectorAll("code")].map((code) => code.textContent);
    function press(index, ...keys) {
      for (const key of keys) all("canvas")[index].dispatchEvent(new KeyboardEvent("keydown", {key}));
      return commands(index);
    }
    // Each of the next three takes shares of the canvas's width and height.
    function point(type, index, across, down) {
      const canvas = all("canvas")[index], bounds = canvas.getBoundingClientRect();
      canvas.dispatchEvent(new MouseEvent(type, {clientX: bounds.left + across * bounds.width, clientY: bounds.top + down * bounds.height}));
    }
    function hover(index, across, down) {
      point("mousemove", index, across, down);
      return document.getElementById("tip").textContent.replaceAll("\n", "; ");
    }
    function pixel(index, across, down) {
      const canvas = all("canvas")[index];
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas, -Math.round(across * canvas.width), -Math.round(down * canvas.height));
      return copy.getImageData(0, 0, 1, 1).data.join();
    })";
  box.write("probe.html", fmt::format("{}<script>{}\nconsole.log('answer:' + ({}) + ':end')</script>",
                                      box.read("page.html"), helpers, expression));
  // Chromium has a least width for a window, but not for a frame.
  box.write("frame.html", fmt::format(R"(<iframe src="probe.html" width="{}" height="900"></iframe>)", window.width));
  const std::string log = box.output_of(fmt::format(
      R"("$CHROMIUM" --headless --no-sandbox --disable-gpu --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' )"
      R"(--user-data-dir=profile --enable-logging=stderr --window-size=1300,1000 --blink-settings=preferredColorScheme={} )"
      R"(--dump-dom "file://$PWD/frame.html" 2>&1 >/dev/null | grep CONSOLE)",
      window.dark ? 0 : 1));
  // An error in the page's script, or a load that its policy refuses, is a line of its own.
  if (split(trim(log), "\n").size() != 1 || log.find("answer:") == std::string::npos) throw std::runtime_error(log);
  const size_t start = log.find("answer:") + 7;
  return log.substr(start, log.rfind(":end") - start);
}

}  // namespace tilecalc::test
