// The least that an MCP Apps client does, on the official library. `callServer` is the test's MCP client.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// The policy that hosts give a view which names no outside host.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

window.showView = async ({ html, input, result, context, readsResources }) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 640 });
  document.body.append(frame);
  const abilities = { openLinks: {}, downloadFile: {}, ...(readsResources && { serverResources: {} }) };
  const bridge = new AppBridge(null, { name: "test host", version: "1" }, abilities, { hostContext: context });
  if (readsResources) bridge.onreadresource = ({ uri }) => window.callServer(uri);
  bridge.onopenlink = bridge.ondownloadfile = async (params) => {
    window.wanted = params;
    return {};
  };
  bridge.onsizechange = ({ height }) => frame.setAttribute("height", height);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
};
