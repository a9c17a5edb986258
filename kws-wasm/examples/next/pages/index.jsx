import { useState } from "react";
import { useListener } from "sayso/react";

export default function Page() {
  const [enabled, setEnabled] = useState(false);
  const [heard, setHeard] = useState([]);
  const { state, error } = useListener({
    enabled,
    words: ["left", "right", "window"],
    onWord: ({ word }) => setHeard([...heard, word]),
  });
  return (
    <main>
      <button type="button" onClick={() => setEnabled(!enabled)}>
        {enabled ? "Stop" : "Listen"}
      </button>
      <p id="state">{error?.message ?? state}</p>
      <output>{heard.join(" ")}</output>
    </main>
  );
}
