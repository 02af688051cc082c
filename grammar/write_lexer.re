// Each command, and each source that it writes to, has its own way to print the target.
#include "base/brackets.h"
#include "plan/scan_reader.h"
#include "plan/write.h"

/*!include:re2c "span.re" */
/*!re2c
    re2c:tags = 1;
    end = [\x00];
    word = [A-Za-z0-9_.$]+;
*/

pl_str pl_find_write_target(pl_str arguments) {
    const char *cursor = arguments.ptr, *limit = pl_str_end(arguments), *marker = NULL;
    while (cursor < limit) {
        /*!local:re2c:target
            option = 'dbtable' | 'path' | 'table' | 'topic' | 'collection' | "es.resource";
            option (" -> " | "=") | "JDBCTable(" | "OutputSpec(" | "DeltaTableV2(" word ("@" [0-9a-f]+)? ","
            | "Delta[version=" [0-9]+ ", " ("... "?) | "TableName: "
                 { return pl_lex_table_name(pl_str_between(cursor, limit)); }
            word { continue; }
            *    { continue; }
        */
    }
    return (pl_str){0};
}

// "[num_rows#1L], SomeCatalog@4a02, db.orders, ..."
static pl_str name_after_catalog(pl_str arguments) {
    while (arguments.len && !pl_str_has(pl_next_argument(&arguments), "@"))
        continue;
    return pl_next_argument(&arguments);
}

// From Spark 4.1 on, the name of a DSv2 table can come before the description of the write.
static pl_str v2_target(pl_str arguments) {
    const char *cursor = arguments.ptr, *limit = pl_str_end(arguments), *marker = NULL, *name_end = NULL;
    /*!stags:re2c:v2 format = "const char *@@ = NULL;"; */
    /*!local:re2c:v2
        [A-Za-z0-9_.`-]+ @name_end " " [A-Za-z] { return pl_str_between(arguments.ptr, name_end); }
        *                                       { return pl_find_write_target(arguments); }
    */
}

pl_write pl_read_write(pl_str line) {
    pl_str_eat(&line, "Execute ");
    pl_str arguments = line, name = pl_str_split(&arguments, ' ');
    const char *cursor = name.ptr, *limit = pl_str_end(name), *marker = NULL;
    if (!name.len)
        return (pl_write){PL_NO_WRITE};
    /*!local:re2c:command
        gpu = "Gpu"?;
        command = "Command" "Edge"? end;
        gpu ("InsertIntoHadoopFsRelationCommand" | "InsertIntoHiveTable" | "CreateDataSourceTableAsSelectCommand") end
                                  { return (pl_write){PL_WRITES_QUERY, name, pl_str_before(arguments, ", ")}; }
        gpu "Atomic"? ("Create" | "Replace") "TableAsSelect" end
                                  { return (pl_write){PL_WRITES_QUERY, name, name_after_catalog(arguments)}; }
        gpu ("AppendData" | "OverwriteByExpression" | "OverwritePartitionsDynamic" | "ReplaceData" | "WriteDelta"
            | "WriteToDataSourceV2") "ExecV1"? end
                                  { return (pl_write){PL_WRITES_QUERY, name, v2_target(arguments)}; }
        gpu ("SaveIntoDataSource" | "InsertIntoDataSource" | "WriteIntoDelta" | "Optimized"? "CreateHiveTableAsSelect"
            | "InsertIntoHoodieTable" | "CreateHoodieTableAsSelect") command
                                  { return (pl_write){PL_WRITES_QUERY, name, pl_find_write_target(arguments)}; }
        gpu "LowShuffle"? "MergeInto" "HoodieTable"? command { return (pl_write){PL_MERGES, name, pl_find_write_target(arguments)}; }
        gpu "Update" "HoodieTable"? command { return (pl_write){PL_UPDATES, name, pl_find_write_target(arguments)}; }
        gpu "Delete" "HoodieTable"? command { return (pl_write){PL_DELETES, name, pl_find_write_target(arguments)}; }
        *                         { return (pl_write){PL_NO_WRITE}; }
    */
}
