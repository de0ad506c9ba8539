/**
 * A client of `/api/v1`. The verbs return the body and throw unless the answer is 2xx; `send` returns
 * `{ status, headers, body }` whatever it is, and `fetch` the Response. A string or Buffer is sent as it is.
 */
export function apiClient(base, token, transport = fetch) {
  const request = (method, path, body, headers = {}) => {
    const raw = typeof body === 'string' || body instanceof Uint8Array;
    const init = {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && !raw && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: raw || body === undefined ? body : JSON.stringify(body),
    };
    return transport(new Request(`${base}/${path}`, init));
  };
  const send = async (...args) => {
    const response = await request(...args);
    const text = await response.text();
    const json = /[/+]json\b(?!l)/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, body: json ? JSON.parse(text) : text };
  };
  const verb = (method) => async (path, body, headers) => {
    const answer = await send(method, path, body, headers);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  return {
    fetch: request,
    send,
    get: verb('GET'),
    post: verb('POST'),
    put: verb('PUT'),
    patch: verb('PATCH'),
    delete: verb('DELETE'),
  };
}
