import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The first of these programs that is on the PATH.
 * @param {string[]} names
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const chromium = {
  browserName: "chromium",
  permissions: ["microphone"],
  launchOptions: {
    executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--deny-permission-prompts",
    ],
  },
};

const installedFirefox = onPath("firefox-esr", "firefox");

export const firefox = {
  browserName: "firefox",
  channel: installedFirefox && "moz-firefox",
  launchOptions: {
    executablePath: installedFirefox,
    firefoxUserPrefs: { "media.navigator.permission.disabled": true, "network.dns.disabled": true },
  },
};
