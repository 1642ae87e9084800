// The Node side of browser.py: reads one request as JSON on stdin, and prints the answer as JSON.
import { json } from "node:stream/consumers";
import { chromium, firefox } from "playwright-core";

const { executable, url, script, options } = await json(process.stdin);
// Playwright's usual protocol needs a patched Firefox. This channel drives the plain one, which it cannot set offline.
const isFirefox = executable.includes("firefox");
const browser = await (isFirefox
  ? firefox.launch({ executablePath: executable, channel: "moz-firefox" })
  : chromium.launch({ executablePath: executable, args: ["--disable-gpu", "--disable-quic"] }));
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, offline: !isFirefox, ...options });
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(`fetched ${request.url()}`));
  await page.goto(url);
  const AsyncFunction = (async () => {}).constructor;
  const result = await new AsyncFunction("page", script)(page);
  console.log(JSON.stringify({ result: result ?? null, problems }));
} finally {
  await browser.close();
}
