---@meta
-- What the C side provides (runner/config/native.c). This file only declares it.

---@class Machine
---@field cores integer
---@field memory integer
---@field gpus integer
---@field gpu_memory integer?
---@field cuda_arch string?

---@class Native
---@field most_points integer
---@field host string
---@field read fun(path: string): string?, string? a path that starts with "built-in:" is embedded
---@field list fun(folder: string): string[]
---@field is_folder fun(path: string): boolean
---@field resolve fun(path: string): string?
---@field find_program fun(name: string): string?
---@field matches fun(pattern: string, name: string): boolean
---@field is_reserved_column fun(name: any): boolean
---@field nearest fun(word: string, known: string[]): string?
---@field pattern_groups fun(pattern: string): integer?, string?
---@field machine fun(): Machine
---@field describe_allocation fun(scheduler: string): string what its shell function prints; "" outside a job
---@field working_on fun(file: string) names the file in case it never ends, and restarts its time limit
---@field note_progress fun() restarts the time limit
---@field add_combination fun(resource_class?: integer, values?: (string|integer)[]) with none, only shows progress
local native = {}

return native
