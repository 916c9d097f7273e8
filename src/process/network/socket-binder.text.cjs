// Runs in the sandbox's network namespace. It binds the sockets that goalseal asks for, and passes them out over IPC.
// It makes no decision, since the sandboxed command could tamper with it.
const servers = new Map();

process.on('disconnect', () => process.exit());
process.on('message', ({ type, id, host, port }) => {
  const reportFailure = () => process.send({ type: 'bound', id, port: null });
  if (type === 'close') {
    servers.get(id)?.close();
    servers.delete(id);
  } else if (type === 'udp') {
    const socket = require('node:dgram').createSocket('udp4').on('error', reportFailure);
    socket.bind(port, host, () => process.send({ type: 'bound', id, port }, socket, () => socket.close()));
  } else {
    const server = require('node:net').createServer({ pauseOnConnect: true, noDelay: true }, (socket) =>
      process.send({ type: 'connection', id }, socket),
    );
    servers.set(id, server.on('error', reportFailure));
    server.listen(port, host, () => process.send({ type: 'bound', id, port: server.address().port }));
  }
});
process.send({ type: 'bound', id: 'start', port: null });
