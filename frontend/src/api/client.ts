import type { FileWithPath } from "@mantine/dropzone";
import createClient from "openapi-fetch";
import type { Readable } from "openapi-typescript-helpers";
import { withoutKeywords } from "../words";
import type { components, paths } from "./schema";

export type Api<Name extends keyof components["schemas"]> = Readable<components["schemas"][Name]>;
export type Job = Api<"Analysis"> | Api<"Comparison">;
export type Display = Api<"Display-Output">;
export type JobKind = "analyses" | "comparisons";

export const client = createClient<paths>();

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The choices, where the error is a question about a file. */
    readonly answers: Api<"Answer">[] = [],
  ) {
    super(message);
  }
}

export const NO_ANSWER = "no_answer";

/** The body of a response, or an ApiError with the server's own explanation. */
export async function body<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(NO_ANSWER, "The server did not answer. Check that it is running, and try again.");
  });
  if (response.ok) return data as T;
  const problem = (error as Partial<Api<"ErrorResponse">> | undefined)?.error;
  if (problem) throw new ApiError(problem.code, withoutKeywords(problem.message), problem.answers);
  throw new ApiError(NO_ANSWER, `The server answered with status ${response.status}. Try again in a moment.`);
}

export const at = (id: string) => ({ params: { path: { id } } });

/** A dropped folder's files keep their place in it, since several may have one name. */
export const pathOf = (file: FileWithPath) => file.path?.replace(/^\.?\//, "") ?? file.name;

/** A browser will not send a file that has changed since it was chosen, and reports that as a failed connection. */
async function checkUnchanged(file: File) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`“${file.name}” was changed or moved after you chose it. Choose it again.`);
    });
}

/** A request body of files and options. A list becomes a repeated field. */
export async function multipart(fields: Record<string, unknown>) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const part of [value ?? []].flat() as (File | string | number)[]) {
      if (part instanceof File) {
        await checkUnchanged(part);
        form.append(name, part, pathOf(part));
      } else form.append(name, String(part));
    }
  }
  // OpenAPI types a file as a string, so the generated types cannot describe a FormData.
  return { body: form as never };
}

export function saveFile(name: string, content: Blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
