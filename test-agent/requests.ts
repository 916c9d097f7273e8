import type { Call } from '../test-hosts/model/server.ts';
import type { Body } from '../test-hosts/model/wire.ts';

/** The conversation of a request in any of the four formats. */
export function itemsOf({ body }: Call): Body[] {
  return body.messages ?? body.input ?? body.contents;
}

/** Each provider refuses a request in which these two lists differ. */
export function callsAndResults(call: Call) {
  const parts = itemsOf(call).flatMap((item) => [item, item.parts ?? item.content ?? [], item.tool_calls ?? []].flat());
  const ids = (pick: (part: Body) => string | false | undefined) => parts.flatMap((part) => pick(part) || []);
  return {
    calls: ids(
      ({ type, id, call_id, functionCall }) =>
        functionCall?.name ?? (type === 'function_call' ? call_id : ['tool_use', 'function'].includes(type) && id),
    ),
    results: ids(
      ({ type, call_id, tool_use_id, tool_call_id, functionResponse }) =>
        functionResponse?.name ?? tool_use_id ?? tool_call_id ?? (type === 'function_call_output' && call_id),
    ),
  };
}
