// Requests to the console, each with the token from the page's address.

const token = new URLSearchParams(location.search).get("token") ?? "";
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// `status` is the HTTP status, or 0 when the console could not be reached.
class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, body) {
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${encodeURIComponent(token)}` },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(30000),
    });
  } catch {
    throw new Failure(0, "The console cannot be reached.");
  }
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({ error: response.statusText }));
  throw new Failure(response.status, reply.error);
}

export const call = async (path, body) => (await request(path, body)).json();

// Show a picture that needs the token. Gives false if the console has none.
export async function loadPicture(image, path) {
  const response = await request(path);
  if (response.status === 204) return false;
  const address = URL.createObjectURL(await response.blob());
  image.src = address;
  await image.decode().finally(() => URL.revokeObjectURL(address));
  return true;
}

// Call onState with the console's state whenever it changes, and reconnect for as long as it takes.
export async function follow(onState, onLost) {
  for (;;) {
    try {
      onState(await call("state"));
      const address = new URL(`api/events?token=${encodeURIComponent(token)}`, location.href);
      address.protocol = location.protocol.replace("http", "ws");
      const socket = new WebSocket(address);
      socket.onmessage = (event) => onState(JSON.parse(event.data));
      await new Promise((resolve) => (socket.onclose = resolve));
    } catch (failure) {
      onLost(failure);
      if (failure.status === 401) return;
    }
    await pause(1000);
  }
}

// What this tab must not lose in a reload.
export const kept = {
  get: (name) => JSON.parse(sessionStorage.getItem(name)),
  set: (name, value) => sessionStorage.setItem(name, JSON.stringify(value)),
};
