// Starts the explorer as a page of its own, with a socket in place of a notebook's kernel.
import widget from "./app.js";

const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
const model = {
  get: (name) => ({ isAlone: true, word: "" })[name],
  send: (request) => socket.send(JSON.stringify(request)),
  on(event, listener) {
    if (event === "msg:custom") socket.onmessage = ({ data }) => listener(JSON.parse(data));
    if (event === "comm:close") socket.onclose = listener;
  },
};
socket.onopen = () => widget.render({ model, el: document.body });
