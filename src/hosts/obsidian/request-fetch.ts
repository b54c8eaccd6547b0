import { Platform, requestUrl, type RequestUrlParam, type RequestUrlResponse } from "obsidian";
import { awaitUnlessAborted } from "../../core/base/timers.ts";
import type { FetchFunction } from "../../core/providers/connection.ts";
import { ProviderError } from "../../core/providers/http/provider-error.ts";
import { createResponse, normalizeFetchArguments } from "../../core/providers/http/transport.ts";

/** A phone suspends the app seconds after it is hidden. A request then fails with an ordinary network error. */
async function requestOnPhone(request: RequestUrlParam, signal: AbortSignal): Promise<RequestUrlResponse> {
  let wasHidden = activeDocument.hidden;
  activeDocument.addEventListener("visibilitychange", () => (wasHidden = true), { signal });
  try {
    return await requestUrl(request);
  } catch (error) {
    throw wasHidden ? new ProviderError("suspended") : error;
  }
}

/** Works on every device and uses the system's proxy. It buffers the response, and an abort leaves the request running. */
export const fetchWithRequestUrl: FetchFunction = async (input, init) => {
  const signal = init?.signal ?? new AbortController().signal;
  const request = { ...normalizeFetchArguments(input, init), throw: false };
  const response = signal.aborted
    ? null
    : await awaitUnlessAborted(signal, Platform.isMobile ? requestOnPhone(request, signal) : requestUrl(request));
  if (!response) throw new Error("The request was aborted.");
  return createResponse(response.arrayBuffer, response.status, response.headers);
};
