// Takes a turn for each message, in a process of its own. The benchmark's is held up for seconds by the heavy
// organisation's servers, which would count as Gatehouse's delay.
import { conversation, post } from '../turn';

async function timedTurn({ url, slug, token }) {
  const headers = { authorization: `Bearer ${token}` };
  const api = { post: async (path, body) => (await post(`${url}/api/v1/orgs/${slug}/${path}`, body, headers)).json() };
  return (await conversation({ app: { url } }, { slug }, { api, token }))('read');
}

process.on('message', async (who) => process.send(await timedTurn(who).catch(({ message }) => ({ failure: message }))));
