"""A browser tab without the browser: it speaks Streamlit's real websocket protocol."""

import asyncio
import json
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from core.scenario.links import pack

_PATIENCE = 90
_FOLLOW_SECONDS = 0.12  # as in ui/browser/requests.js


class Tab:
    def __init__(self, url):
        self._url = url
        self._cached, self._line, self._number, self._have = set(), None, 0, ""

    async def open(self):
        address = f"{self._url.replace('http', 'ws', 1)}_stcore/stream"
        self._socket = await connect(
            address, origin=self._url.rstrip("/"), subprotocols=["streamlit"], max_size=None
        )
        await self._exchange(None)
        return self

    async def close(self):
        await self._socket.close()

    async def _exchange(self, request):
        message = BackMsg()
        message.rerun_script.cached_message_hashes.extend(self._cached)
        if request:
            widget = message.rerun_script.widget_states.widgets.add()
            widget.id, widget.json_value = self._line, json.dumps({"request": json.dumps(request)})
        await self._socket.send(message.SerializeToString())
        async with asyncio.timeout(_PATIENCE):
            async for frame in self._socket:
                received = ForwardMsg.FromString(frame)
                component = received.delta.new_element.bidi_component
                if component.component_name.endswith("_line"):
                    self._line, reply = component.id, json.loads(component.bytes)["reply"]
                    if request is None or (reply and reply["number"] == request["number"]):
                        return reply
                elif received.metadata.cacheable:
                    self._cached.add(received.hash)
        raise ConnectionError("the server closed the line")

    async def _send(self, fragment, action):
        self._number += 1
        request = {
            "number": self._number,
            "fragment": fragment,
            "events": [{"do": action}],
            "have": self._have,
        }
        reply = await self._exchange(request)
        if reply.get("notice"):
            raise RuntimeError(reply["notice"])
        self._have = reply.get("result", {}).get("key", self._have)
        return reply

    async def edit(self, scenario):
        """Seconds from picking a reducer to having the timeline. Findings follow, as in a browser."""
        fragment = pack(scenario)
        started = time.perf_counter()
        reply = await self._send(fragment, ["put", ["keys", 0, "reducer"], "append_safe"])
        seconds = time.perf_counter() - started
        if not reply["result"]["rows"]:
            raise RuntimeError("no timeline")
        while reply.get("then"):
            await asyncio.sleep(_FOLLOW_SECONDS)
            reply = await self._send(reply["fragment"], [reply["then"]])
        return seconds
