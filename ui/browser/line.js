// The component that carries requests and replies. main.js, which may load before or after it, listens.
export default function ({ data, setStateValue }) {
  window.playgroundLine = {
    ...JSON.parse(new TextDecoder().decode(data)), // the page's name, and the reply
    send: (request) => setStateValue("request", request),
  };
  window.dispatchEvent(new Event("playground-line"));
}
