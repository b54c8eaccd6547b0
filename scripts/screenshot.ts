/** Generates docs/preview.png for the README: the built plugin on the stand-in host, with scripted replies. */
import { join } from "node:path";
import { createPreviewFixture } from "../tests/support/browser/preview-fixture.ts";
import { closeBrowser } from "../tests/support/host/launch.ts";
import { buildBundles } from "./bundle.ts";

const PASSAGE =
  "It is important to note that the committee, which met on 12 March, has basically decided to approve the [[Garden budget]] of $4,200, in spite of the fact that several members had concerns. At this point in time, planting is expected to begin in the spring.";
const FAITHFUL_REPLY =
  "The committee, which met on 12 March, approved the [[Garden budget]] of $4,200, although several members had concerns. Planting is expected to begin in the spring.";

await using cleanup = new AsyncDisposableStack();
cleanup.defer(closeBrowser);
await buildBundles();
const fixture = await createPreviewFixture(`# Minutes\n\n${PASSAGE}\n`, {
  viewport: { width: 900, height: 520 },
  scale: 2,
});
cleanup.defer(() => fixture.close());
fixture.model.reply(FAITHFUL_REPLY, FAITHFUL_REPLY.replace("$4,200", "$4,000"));
await fixture.host.selectText(PASSAGE);
await fixture.runSkill("tighten");
await fixture.pressKey("Control+r");
await fixture.waitForAttempt("2 / 2");
await fixture.preview.screenshot({ path: join(import.meta.dirname, "../docs/preview.png") });
