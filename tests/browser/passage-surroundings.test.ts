/** Replace keeps the front matter and the list around a passage valid. */
import { usePreviewFixtures } from "../support/browser/preview-hooks.ts";
import { parseMarkedNote } from "../support/rewrite-fixture.ts";

const createFixture = usePreviewFixtures();

async function openPreview(marked, reply) {
  const { doc, anchor, head } = parseMarkedNote(marked);
  const fixture = await createFixture(doc);
  fixture.model.reply(reply);
  await fixture.host.setSelection([anchor, head]);
  await fixture.runSkill();
  return { ...fixture, doc };
}

test("Replace quotes the whole value of a property, as one undo step", async () => {
  const marked = "---\nsummary: A long line\n  that ‸wraps here\n---\nBody.\n";
  const { host, doc, getButton, waitForClose, pressKey } = await openPreview(marked, "that wraps: here");
  await getButton("Replace").click();
  await waitForClose();
  expect(await host.getText()).toBe('---\nsummary: "A long line\n  that wraps: here"\n---\nBody.\n');
  await pressKey("Control+z");
  expect(await host.getText()).toBe(doc);
});

test("Replace writes nothing, and says why, if the front matter would not parse", async () => {
  const marked = "---\n⟦title: Old\nstatus: draft⟧\n---\nBody.\n";
  const { host, page, doc, getButton } = await openPreview(marked, "title: Old\ntitle: draft");
  await getButton("Replace").click();
  await page.getByText("Nothing was written. The front matter would no longer be valid YAML.").waitFor();
  expect(await host.getText()).toBe(doc);
});

test("a second paragraph that is typed for a nested list item stays in the item", async () => {
  const marked = "- Trip\n\t- Pack the really ‸big bag\n\t- Leave\n";
  const { host, page, pressKey, waitForClose } = await openPreview(marked, "Pack the big bag");
  await pressKey("Control+e");
  await pressKey("Control+End");
  await page.keyboard.type("\n\nTake boots.");
  await pressKey("Control+Enter");
  await waitForClose();
  expect(await host.getText()).toBe("- Trip\n\t- Pack the big bag\n\n\t  Take boots.\n\t- Leave\n");
});
