import { listen } from "sayso";

document.querySelector("button").onclick = async () => {
  window.mic = await listen({
    words: ["left", "right", "window"],
    onWord: ({ word }) => document.querySelector("output").append(`${word} `),
  });
};
