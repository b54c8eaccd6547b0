import { createPreviewFixture, type PreviewFixture } from "./preview-fixture.ts";

/** Wraps `createPreviewFixture` to close each fixture after its test, and to fail the test on any page error. */
export function usePreviewFixtures(): typeof createPreviewFixture {
  const fixtures: PreviewFixture[] = [];
  afterEach(async () => {
    const errors = fixtures.flatMap((fixture) => fixture.host.errors);
    await Promise.all(fixtures.splice(0).map((fixture) => fixture.close()));
    expect(errors).toEqual([]);
  });
  return async (...args) => fixtures[fixtures.push(await createPreviewFixture(...args)) - 1];
}
