// How much work a run did, read from the provider's own records, so that a shorter script cannot pass for speed.
import { CALL, WIKI } from "../browser/support/stand-ins.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const isCall = ({ request }) => request.includes(CALL);
const sent = ({ body }) => JSON.parse(body);
const schemaOf = (call) => sent(call).response_format?.json_schema.name.toLowerCase();
const answer = ({ written }) => JSON.parse(written);

export const isWriting = (record) => isCall(record) && !schemaOf(record) && !sent(record).tools;

/** The baseline's researchers write plain text, once their tool has answered. */
const isNoting = (call) => schemaOf(call) === "notes" || sent(call).messages.at(-1).role === "tool";
const noted = (call) => (schemaOf(call) ? answer(call).notes.map((note) => note.replace(/ \[[\d-]+\]$/, "")).join(" ") : call.written);

export function workDone(records) {
  const calls = records.filter(isCall);
  const noting = calls.filter(isNoting);
  const judged = calls.filter((call) => schemaOf(call) === "verdicts").flatMap((call) => Object.values(answer(call)));
  const inFlight = (moment) => calls.filter(({ arrived, ended }) => arrived <= moment && moment < ended).length;
  return {
    calls: calls.length,
    wikiRequests: records.filter(({ request }) => request.includes(WIKI)).length,
    tokens: sum(calls.map((call) => call.tokens)),
    streams: Math.max(...calls.map((call) => inFlight(call.arrived))),
    researchers: noting.length,
    notes: sum(noting.map((call) => noted(call).length)),
    report: sum(calls.filter(isWriting).map((call) => call.written.length)),
    verdicts: judged.flat().length,
  };
}
