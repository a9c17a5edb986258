"use client";

import { useEffect, useRef, useState } from "react";
// By name, so that a bundler picks the same form of the package as for the app.
import { listen } from "sayso";

/** @import { Listener, ListenOptions, State } from "./listen.js" */

/** An address that is made anew at each render is still the same file. */
const identity = (/** @type {unknown} */ file) => (file instanceof URL || Array.isArray(file) ? `${file}` : file);

/**
 * Listens while the component is mounted and `enabled`. New words, sensitivity or callbacks apply without a restart.
 * @template {string} [const W=string]
 * @param {Omit<ListenOptions<W>, "signal"> & {enabled?: boolean}} options
 */
export function useListener(options) {
  const { enabled = true, words, sensitivity, model, labels, features, taught, assets } = options;
  const [state, setState] = useState(/** @type {State} */ ("stopped"));
  const [error, setError] = useState(/** @type {Error | undefined} */ (undefined));
  const [listener, setListener] = useState(/** @type {Listener<W> | undefined} */ (undefined));
  const latest = useRef(options);
  useEffect(() => {
    latest.current = options;
  });

  const files = [model, labels, features, taught, assets].map(identity);
  const source = [options.stream, options.deviceId, options.echoCancellation];
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change in any of these needs a new listener.
  useEffect(() => {
    if (!enabled) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    const fail = (/** @type {Error} */ error) => {
      if (signal.aborted) return;
      setError(error);
      latest.current.onError?.(error);
    };
    setError(undefined);
    listen({
      ...latest.current,
      signal,
      onWord: (detection) => latest.current.onWord(detection),
      onLevel: (level) => latest.current.onLevel?.(level),
      onProgress: (progress) => latest.current.onProgress?.(progress),
      onEnd: () => latest.current.onEnd?.(),
      onError: fail,
      onState(state) {
        setState(state);
        latest.current.onState?.(state);
      },
    }).then((listener) => signal.aborted || setListener(listener), fail);
    return () => {
      leaving.abort();
      setListener(undefined);
    };
  }, [enabled, options.engine, ...files, ...source]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: words that are written inline are a new array at each render.
  useEffect(() => {
    let isCurrent = true;
    /** @param {Error} [error] */
    const settle = (error) => {
      if (!isCurrent || listener?.state === "stopped") return;
      setError(error);
      if (error) latest.current.onError?.(error);
    };
    const apply = async () => {
      listener?.setSensitivity(sensitivity ?? 0);
      await listener?.setWords(words);
    };
    if (listener) apply().then(() => settle(), settle);
    return () => {
      isCurrent = false;
    };
  }, [listener, JSON.stringify(words), sensitivity]);

  return { state, error, listener };
}
