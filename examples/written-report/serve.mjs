import { createServer } from 'node:http';

const page = '<title>Transport budget</title><main><p>The night bus costs 7,000 a month.</p></main>';
const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(page));
server.listen(process.env.PORT ?? 8471, '127.0.0.1', () => console.log(server.address().port));
