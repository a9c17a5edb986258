// Real projects, built from the tarball with no configuration. Each hears a class and a typed word, and no other.

import { spawn } from "node:child_process";
import { on } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { isMicrophoneOn } from "./support/microphones.js";
import { test, tool } from "./support/project.js";
import { staticHost } from "./support/servers.js";
import { saying } from "./support/sounds.js";
import { expect } from "./support/test.js";

const SPEECH = ["yes", "right", "window"];

async function expectHeard(page, microphone, url) {
  await page.goto(url);
  await page.getByRole("button").click();
  await page.waitForFunction(
    () => (window.mic?.state ?? document.querySelector("#state")?.textContent) === "listening",
  );
  await microphone.say(saying(...SPEECH));
  await expect(page.locator("output")).toHaveText("right window");
}

async function expectHeardFrom(page, microphone, folder) {
  const host = await staticHost(folder);
  await expectHeard(page, microphone, host.url).finally(host.close);
}

/** Runs a tool's server on a free port for as long as `visit` takes. */
async function serving(project, [name, ...args], visit) {
  const server = spawn(tool(name), args, { cwd: project.folder, env: { ...project.env, NO_COLOR: "1" } });
  try {
    for await (const [line] of on(server.stdout, "data", { close: ["end"] })) {
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (url) return await visit(`${url}/`);
    }
    throw new Error(`${name} did not start`);
  } finally {
    server.kill();
  }
}

const VITE = ["vite", "--host", "127.0.0.1", "--port", "0"];

test("Vite's development server", async ({ page, microphone, example }) => {
  await serving(example("vite"), VITE, (url) => expectHeard(page, microphone, url));
});

test("a Vite build", async ({ page, microphone, example }) => {
  const project = example("vite");
  project.run(tool("vite"), ["build", "--base", "./", "--logLevel", "error"]);
  await expectHeardFrom(page, microphone, project.path("dist"));
});

test("esbuild, in one file", async ({ page, microphone, example }) => {
  const project = example("vite");
  project.run(tool("esbuild"), ["main.js", "--bundle", "--outdir=dist", "--log-level=error"]);
  cpSync(project.path("index.html"), project.path("dist/index.html"));
  expect(readFileSync(project.path("dist/main.js")).length, "tract is left out").toBeLessThan(4e6);
  await expectHeardFrom(page, microphone, project.path("dist"));
});

test("webpack 5", async ({ page, microphone, example }) => {
  const project = example("vite");
  const { default: webpack } = await import("webpack");
  const output = { path: project.path("dist") };
  // Or it would follow the checkout's tsconfig.json, above the project, to the package's sources.
  const resolve = { tsconfig: false };
  const built = await promisify(webpack)({
    mode: "production",
    context: project.folder,
    entry: "./main.js",
    output,
    resolve,
  });
  expect(built.compilation.errors.map(({ message }) => message)).toEqual([]);
  // As a classic script, which is what webpack writes.
  project.write("dist/index.html", readFileSync(project.path("index.html"), "utf8").replace('type="module" ', ""));
  await expectHeardFrom(page, microphone, output.path);
});

test("Next.js, in a page and in a server route", async ({ page, microphone, example }) => {
  test.setTimeout(300_000);
  const project = example("next");
  project.run(tool("next"), ["build"]);
  await serving(project, ["next", "start", "--hostname", "127.0.0.1", "--port", "0"], async (url) => {
    await expectHeard(page, microphone, url);
    const answer = await page.request.post(`${url}api/spot`, { data: Buffer.from(saying(...SPEECH).buffer) });
    expect((await answer.json()).map(({ word }) => word)).toEqual(["right", "window"]);
  });
});

test("the React hook under StrictMode opens one microphone, and follows the screens", async ({
  page,
  microphone,
  example,
}) => {
  await serving(example("react"), VITE, async (url) => {
    await page.goto(url);
    await page.getByRole("button", { name: "Play" }).click();
    await expect(page.getByText("listening")).toBeVisible();
    await microphone.say(saying("left", "go"));
    await expect(page.getByRole("heading")).toHaveText("game");
    await microphone.say(saying("right", "left", "stop"));
    await expect(page.getByRole("heading")).toHaveText("menu");
    await expect(page.locator("output")).toHaveText("right left");
    expect(await page.evaluate(() => window.tracks.length)).toBe(1);
    await page.getByRole("button", { name: "Close" }).click();
    await expect.poll(() => isMicrophoneOn(page)).toBe(false);
    await expect.poll(() => page.workers().length).toBe(0);
  });
});
