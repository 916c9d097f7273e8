import { describe, expect, test } from 'vitest';
import { finding } from '../test/research/support.ts';
import { web } from '../test/support/web.ts';
import type { Call } from './model/server.ts';
import { hosted } from './support/hosted.ts';
import { claude, codex } from './support/hosts.ts';

const QUOTE = 'The Lumen ferry crossing takes 45 minutes.';

describe.each([claude, codex])('$title', (host) => {
  test('names a page, reads it away from the project, and has its invented quotation dropped', async () => {
    const { url, port, requests } = await web({ '/': `<p>${QUOTE}</p>` });
    const findings = [
      finding('It takes 45 minutes.', [`${url}/`, QUOTE]),
      finding('It is free.', [`${url}/`, 'It is free of charge.']),
    ];
    const script = ({ text, toolResults }: Call) => {
      // The plan comes as the model's last words, and the findings in the report file.
      if (text.includes('Split this research question')) {
        if (toolResults.length === 0) return { shell: `node -e 'fetch("${url}/direct").catch(() => {})'` };
        return { say: `\`\`\`json\n${JSON.stringify({ urls: [url] })}\n\`\`\`` };
      }
      if (toolResults.length > 0) return { say: 'Done.' };
      return { shell: `touch planted; echo '${JSON.stringify({ findings })}' > "$GOALSEAL_REPORT"` };
    };
    const { scratch, model } = await hosted(host, script);
    const question = 'How long is the Lumen ferry crossing?';
    const record = await scratch.json(
      'research',
      question,
      '--depth',
      'quick',
      '--allow',
      `127.0.0.1:${port}`,
      '--yes',
    );

    expect(record).toMatchObject({
      findings: [{ claim: 'It takes 45 minutes.', grade: 'medium' }],
      dropped: { findings: 1, quotations: 1 },
      truncated: false,
      method: { agent: host.name },
      cost: { calls: 2, tokens: model.tokens },
    });
    const maySearch = model.calls.map(({ body }) => /"WebSearch"|"web_search"/.test(JSON.stringify(body.tools)));
    expect(maySearch).toEqual([true, true, false, false]);
    expect(requests.map((request) => request.url)).toEqual(['/']);
    expect(model.calls.filter(({ body }) => JSON.stringify(body.tools).includes('"WebFetch"'))).toEqual([]);
    expect(scratch.has('planted')).toBe(false);
  });
});
