import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { useListener } from "sayso/react";

// Each screen listens for its own words.
const WORDS = { menu: ["go"], game: ["left", "right", "stop"] };

function Game() {
  const [screen, setScreen] = useState("menu");
  const [moves, setMoves] = useState([]);
  const { state, error } = useListener({
    words: WORDS[screen],
    onWord({ word }) {
      if (word === "go") setScreen("game");
      else if (word === "stop") setScreen("menu");
      else setMoves([...moves, word]);
    },
  });
  return (
    <>
      <h1>{screen}</h1>
      <p>{error?.message ?? state}</p>
      <output>{moves.join(" ")}</output>
    </>
  );
}

function App() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Close" : "Play"}
      </button>
      {isOpen && <Game />}
    </>
  );
}

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
