// Preloaded into the harness, whose mock servers would listen on every interface. They read their port
// straight after `listen`, and giving that a host makes it asynchronous, so the address is set one step further in.
import { Server } from 'node:net';

const bind = Server.prototype._listen2;
if (!bind) throw new Error('This version of Node gives no way to keep the mock servers on loopback.');

Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
