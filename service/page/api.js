// Calls to the service. Whatever goes wrong becomes a sentence for a person.

import { $ } from "./dom.js";

const BATCH_DOCUMENTS = 32;
const BATCH_CHARS = 100_000;
const RETRIES = 4;

const SENTENCES = {
  overloaded: "The service is busy. Try again in a moment.",
  deadline_exceeded: "That took too long. Try a shorter text, or ask for fewer phrases.",
  internal_error: "The service failed on this. Its log has the cause.",
};

class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

function sentence({ code, status, detail }) {
  if (code in SENTENCES) return SENTENCES[code];
  if (status === 413) return `That is more than the service takes: ${detail}.`;
  return `${detail[0].toUpperCase()}${detail.slice(1)}.`;
}

async function call(path, { body, type, signal } = {}) {
  const key = $("key").value.trim();
  const headers = type ? { "Content-Type": type } : {};
  // A header holds bytes, which fetch takes as Latin-1.
  if (key) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal }).catch(() => {
    throw new Failure("The service cannot be reached. Check that it is running, and try again. Your text is still here.");
  });
  const answer = await response.json().catch(() => null);
  const { status } = response;
  if (response.ok && answer) return answer;
  if (answer?.code === "unauthorized") {
    throw new Failure(key ? "That API key is not the right one." : "This service needs its API key.", status);
  }
  if (answer?.code && answer.detail) throw new Failure(sentence(answer), status);
  throw new Failure(
    status === 413
      ? "That is more than a proxy in front of the service lets through."
      : `A proxy or sign-in page answered in place of the service (HTTP ${status}). Try again, or tell whoever runs it.`,
    status === 401 ? undefined : status,
  );
}

export const describeModel = () => call("model");

export async function readFile(file, column, signal) {
  const query = new URLSearchParams({ name: file.name, text_column: column });
  const body = await file.arrayBuffer().catch(() => {
    throw new Failure("It cannot be opened. If it is a folder, choose the files in it.");
  });
  return call(`page/read?${query}`, { body, type: "application/octet-stream", signal });
}

// Yields each document's result, or its `failure`, in order.
export async function* tag(documents, options, signal) {
  let batch = [];
  let chars = 0;
  for (const document of documents) {
    if (batch.length === BATCH_DOCUMENTS || (batch.length && chars + document.text.length > BATCH_CHARS)) {
      yield* await send(batch, options, signal);
      [batch, chars] = [[], 0];
    }
    batch.push(document);
    chars += document.text.length;
  }
  yield* await send(batch, options, signal);
}

async function send(documents, options, signal, attempt = 0) {
  try {
    const whole = (_, value) => value?.toWellFormed?.() ?? value; // a paste can cut an emoji in half
    const body = JSON.stringify({ documents, ...options }, whole);
    const { results } = await call("keyphrases/batch", { body, type: "application/json", signal });
    return results.map((result) => (result.error ? { failure: sentence(result.error) } : result));
  } catch (failure) {
    if (failure.status === 429 && attempt < RETRIES) {
      await new Promise((resume) => setTimeout(resume, 500 * 2 ** attempt));
      return send(documents, options, signal, attempt + 1);
    }
    if (failure.status !== 413) throw failure;
    if (documents.length === 1) return [{ failure: failure.message }];
    const half = documents.length >> 1; // this server's limits are lower
    const first = await send(documents.slice(0, half), options, signal);
    return [...first, ...(await send(documents.slice(half), options, signal))];
  }
}
