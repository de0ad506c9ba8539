import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { standardSchema } from '@/lib/client/schema';
import type { OfferedTool } from '@/lib/host/servers/catalog/offer';
import { type Aliases, withValidArgumentNames } from '@/lib/models/argument-names';
import { digest } from '@/lib/models/digest';
import { simplifySchema } from '@/lib/models/simplify-schema';
import { estimateTokens } from '@/lib/models/tokens';
import { ToolNames } from '@/lib/models/tool-names';
import { wellFormed } from '@/lib/platform/clip';

/** A tool as the model is shown it. `mark` changes whenever the definition does. */
type ShownTool = { definition: LanguageModelV3FunctionTool; aliases: Aliases; tokens: number; mark: string };

type ShownSchema = { schema: Record<string, unknown>; aliases: Aliases; tokens: number; mark: string };

// Keyed by the catalogue's own objects, so nothing is shared between organisations and a new catalogue frees it all.
const schemas = new WeakMap<object, ShownSchema>();
const tables = new WeakMap<readonly OfferedTool[], ToolTable>();

function shownSchema(original: object): ShownSchema {
  let shown = schemas.get(original);
  if (!shown) {
    const { schema, aliases } = withValidArgumentNames(simplifySchema(standardSchema(original)));
    const text = JSON.stringify(schema);
    shown = { schema, aliases, tokens: estimateTokens(text), mark: digest(text, 12) };
    schemas.set(original, shown);
  }
  return shown;
}

/** The names of all offered tools, and the definitions of those that get shown. */
export class ToolTable extends ToolNames<OfferedTool> {
  private readonly shownTools = new Map<OfferedTool, ShownTool>();

  static of(tools: readonly OfferedTool[]): ToolTable {
    let table = tables.get(tools);
    if (!table) {
      table = new ToolTable(tools);
      tables.set(tools, table);
    }
    return table;
  }

  shown(tool: OfferedTool): ShownTool {
    let shown = this.shownTools.get(tool);
    if (!shown) {
      const { schema, aliases, tokens, mark } = shownSchema(tool.inputSchema);
      const name = this.nameOf(tool);
      const description = wellFormed(tool.description?.trim() || tool.name);
      shown = {
        definition: { type: 'function', name, description, inputSchema: schema },
        aliases,
        tokens: tokens + estimateTokens(name + description),
        mark: digest(name + description + mark, 12),
      };
      this.shownTools.set(tool, shown);
    }
    return shown;
  }
}
