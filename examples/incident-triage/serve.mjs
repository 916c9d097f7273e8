// A service that is down until it is restarted.
import { createServer } from 'node:http';

let restarts = 0;
const server = createServer(({ method, url }, response) => {
  if (method === 'POST' && url === '/restart') return response.end(`Restart ${++restarts} is complete.`);
  if (url === '/log')
    return response.setHeader('content-type', 'text/plain').end('06:02 error: all 20 database connections are in use');
  response.writeHead(restarts > 0 ? 200 : 503).end(`restarts: ${restarts}`);
});
server.listen(process.env.PORT ?? 8471, '127.0.0.1', () => console.log(server.address().port));
