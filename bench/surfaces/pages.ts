import { LONG, type Step } from './step.ts';

/** What each page of the dashboard asks its server, given the link that `goalseal ui` printed. */
export async function pageSteps(link: string): Promise<Step[]> {
  const { origin, hash } = new URL(link);
  let secret = '';
  const request = async (path: string, body?: object) => {
    const headers = { origin, authorization: `Bearer ${secret}` };
    const response = await fetch(origin + path, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  };
  ({ secret } = await (await request('/session', { ticket: hash.slice('#ticket='.length) })).json());

  async function overview() {
    let text = '';
    for await (const piece of (await request('/api/live')).body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += piece;
      if (text.endsWith('\n')) break;
    }
    return JSON.parse(text);
  }
  const { ref } = (await overview()).changed.find(({ slug }: { slug: string }) => slug === LONG);
  const show = async (query: string, input = {}) =>
    (await request(`/api/show/${query}?ref=${encodeURIComponent(ref)}`, input)).json();

  let stored: { records: { id: string }[]; dossiers: { id: string }[] };
  const pages = {
    overview,
    goal: () => show('page'),
    'earlier history': () => show('timeline', { before: 30 }),
    diff: () => show('diff'),
    edits: () => show('edits'),
    research: async () => {
      stored = await show('research');
    },
    'research record': () => show('record', { id: stored.records[0]?.id }),
    dossier: () => show('dossier', { id: stored.dossiers[0]?.id }),
  };
  return Object.entries(pages).map(([name, run]) => ({ name: `The dashboard's ${name}`, run }));
}
