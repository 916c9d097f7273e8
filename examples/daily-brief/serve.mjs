// Two feeds that both carry the same story.
import { createServer } from 'node:http';

const bridge = { url: 'https://example.com/bridge', title: 'The north bridge is closed' };
const feeds = {
  '/roads.xml': `<rss version="2.0"><channel><title>Roads</title>
    <item><title>${bridge.title}</title><link>${bridge.url}</link></item></channel></rss>`,
  '/city.json': JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: 'City',
    items: [
      { id: '1', ...bridge, content_text: 'Until Friday.' },
      { id: '2', url: 'https://example.com/fair', title: 'The spring fair opens', content_text: 'Expect crowds.' },
    ],
  }),
};

const server = createServer(({ url }, response) => response.writeHead(feeds[url] ? 200 : 404).end(feeds[url]));
server.listen(process.env.PORT ?? 8471, '127.0.0.1', () => console.log(server.address().port));
