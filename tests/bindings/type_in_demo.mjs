// Types into a page of `spillgram demo` in headless Chromium, at a phone's width, and prints the
// text and the suggestions after each step.
// usage: type_in_demo.mjs PAGE STEP...    a step is text, Tab, #CSS-SELECTOR to tap, or FILE.png

import {spawn} from "node:child_process";
import {writeFileSync} from "node:fs";
import {pathToFileURL} from "node:url";

const [page, ...steps] = process.argv.slice(2);
const chromium = spawn(
    "chromium",
    [
      "--headless",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--remote-debugging-pipe",
      "--user-data-dir=profile",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
    {stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"]});

const waiting = [];
let unread = "", sessionId;
chromium.stdio[4].setEncoding("utf8").on("data", (data) => {
  const messages = (unread + data).split("\0");
  unread = messages.pop();
  for (const message of messages.map((text) => JSON.parse(text)))
    waiting[message.id]?.(message.result);
});

function send(method, params = {}) {
  chromium.stdio[3].write(`${JSON.stringify({id: waiting.length, method, params, sessionId})}\0`);
  return new Promise((resolve) => waiting.push(resolve));
}

async function evaluate(expression) {
  return (await send("Runtime.evaluate", {expression, returnByValue: true}))?.result.value;
}

async function press(params) {
  await send("Input.dispatchKeyEvent", {type: "keyDown", ...params});
  await send("Input.dispatchKeyEvent", {type: "keyUp", key: params.key});
}

async function tap(selector) {
  const box =
      await evaluate(`document.querySelector("${selector}").getBoundingClientRect().toJSON()`);
  for (const type of ["mousePressed", "mouseReleased"]) {
    await send(
        "Input.dispatchMouseEvent",
        {type, x: box.x + 5, y: box.y + 5, button: "left", clickCount: 1});
  }
}

async function take(step) {
  if (step === "Tab") return press({key: "Tab", windowsVirtualKeyCode: 9});
  if (step.startsWith("#")) return tap(step);
  if (step.endsWith(".png"))
    return writeFileSync(step, (await send("Page.captureScreenshot")).data, "base64");
  for (const text of step) await press({key: text, text});
}

const {targetId} = await send("Target.createTarget", {url: "about:blank"});
({sessionId} = await send("Target.attachToTarget", {targetId, flatten: true}));
await send(
    "Emulation.setDeviceMetricsOverride",
    {width: 360, height: 340, deviceScaleFactor: 2, mobile: true});
await send("Page.navigate", {url: pathToFileURL(page).href});
const readStatus = () => evaluate("document.getElementById('status')?.textContent");
while ((await readStatus() ?? "Opening").startsWith("Opening"))
  await new Promise((resolve) => setTimeout(resolve, 50));
console.log(await readStatus(), "| width", await evaluate("document.documentElement.scrollWidth"));
for (const step of steps) {
  await take(step);
  console.log(await evaluate(`[document.getElementById("text").value,
      ...[...document.querySelectorAll("button")].map((button) => button.textContent)].join("|")`));
}
sessionId = undefined;
await send("Browser.close");
