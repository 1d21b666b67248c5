// The values of Error::error_class. They never change, so a program may compare with them. Where Spark, Delta or
// Databricks has a class for the same failure, it is theirs.
#pragma once

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace errors {

inline constexpr const char* ambiguous_reference = "AMBIGUOUS_REFERENCE";
inline constexpr const char* ambiguous_separator = "AMBIGUOUS_SEPARATOR";
inline constexpr const char* ambiguous_sheet = "AMBIGUOUS_SHEET";
inline constexpr const char* ambiguous_table = "AMBIGUOUS_TABLE";
inline constexpr const char* ambiguous_text = "AMBIGUOUS_TEXT";
inline constexpr const char* arithmetic_overflow = "ARITHMETIC_OVERFLOW";
inline constexpr const char* batch_too_large = "BATCH_TOO_LARGE";
inline constexpr const char* cannot_drop_all_columns = "CANNOT_DROP_ALL_COLUMNS";
inline constexpr const char* cannot_parse_timestamp = "CANNOT_PARSE_TIMESTAMP";
inline constexpr const char* cast_invalid_input = "CAST_INVALID_INPUT";
inline constexpr const char* cast_overflow = "CAST_OVERFLOW";
inline constexpr const char* cast_overflow_in_table_insert = "CAST_OVERFLOW_IN_TABLE_INSERT";
inline constexpr const char* cf_add_new_not_supported = "CF_ADD_NEW_NOT_SUPPORTED";
inline constexpr const char* cf_empty_dir_for_schema_inference = "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE";
inline constexpr const char* cf_failed_to_infer_schema_other = "CF_FAILED_TO_INFER_SCHEMA.OTHER";
inline constexpr const char* cf_file_format_required = "CF_FILE_FORMAT_REQUIRED";
inline constexpr const char* cf_unknown_option_keys_error = "CF_UNKNOWN_OPTION_KEYS_ERROR";
inline constexpr const char* checkpoint_in_use = "CHECKPOINT_IN_USE";
inline constexpr const char* checkpoint_mismatch = "CHECKPOINT_MISMATCH";
inline constexpr const char* copy_into_column_arity_mismatch = "COPY_INTO_COLUMN_ARITY_MISMATCH";
inline constexpr const char* copy_into_schema_mismatch_with_target_table =
    "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE";
inline constexpr const char* copy_into_source_schema_inference_failed = "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED";
inline constexpr const char* copy_into_syntax_error = "COPY_INTO_SYNTAX_ERROR";
inline constexpr const char* copy_into_syntax_error_validate_invalid_rows =
    "COPY_INTO_SYNTAX_ERROR.VALIDATE_INVALID_ROWS";
inline constexpr const char* corrupt_file = "CORRUPT_FILE";
inline constexpr const char* datatype_mismatch = "DATATYPE_MISMATCH";
inline constexpr const char* delta_add_column_parent_not_struct = "DELTA_ADD_COLUMN_PARENT_NOT_STRUCT";
inline constexpr const char* delta_cannot_modify_append_only = "DELTA_CANNOT_MODIFY_APPEND_ONLY";
inline constexpr const char* delta_cast_overflow_in_table_write = "DELTA_CAST_OVERFLOW_IN_TABLE_WRITE";
inline constexpr const char* delta_complex_type_column_contains_null_type =
    "DELTA_COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE";
inline constexpr const char* delta_concurrent_write = "DELTA_CONCURRENT_WRITE";
inline constexpr const char* delta_constraint_already_exists = "DELTA_CONSTRAINT_ALREADY_EXISTS";
inline constexpr const char* delta_constraint_dependent_column_change = "DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE";
inline constexpr const char* delta_constraint_does_not_exist = "DELTA_CONSTRAINT_DOES_NOT_EXIST";
inline constexpr const char* delta_duplicate_columns_found = "DELTA_DUPLICATE_COLUMNS_FOUND";
inline constexpr const char* delta_exceed_char_varchar_limit = "DELTA_EXCEED_CHAR_VARCHAR_LIMIT";
inline constexpr const char* delta_failed_to_merge_fields = "DELTA_FAILED_TO_MERGE_FIELDS";
inline constexpr const char* delta_generated_columns_expr_type_mismatch = "DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH";
inline constexpr const char* delta_identity_columns_explicit_insert_not_supported =
    "DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED";
inline constexpr const char* delta_identity_columns_update_not_supported =
    "DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED";
inline constexpr const char* delta_insert_column_arity_mismatch = "DELTA_INSERT_COLUMN_ARITY_MISMATCH";
inline constexpr const char* delta_invalid_characters_in_column_names = "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES";
inline constexpr const char* delta_invalid_generated_column_references = "DELTA_INVALID_GENERATED_COLUMN_REFERENCES";
inline constexpr const char* delta_invalid_partition_column = "DELTA_INVALID_PARTITION_COLUMN";
inline constexpr const char* delta_invalid_partition_value = "DELTA_INVALID_PARTITION_VALUE";
inline constexpr const char* delta_log_damaged = "DELTA_LOG_DAMAGED";
inline constexpr const char* delta_merge_unresolved_expression = "DELTA_MERGE_UNRESOLVED_EXPRESSION";
inline constexpr const char* delta_metadata_mismatch = "DELTA_METADATA_MISMATCH";
inline constexpr const char* delta_missing_delta_table = "DELTA_MISSING_DELTA_TABLE";
inline constexpr const char* delta_missing_delta_table_copy_into = "DELTA_MISSING_DELTA_TABLE_COPY_INTO";
inline constexpr const char* delta_multiple_source_row_matching_target_row_in_merge =
    "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE";
inline constexpr const char* delta_non_partition_column_absent = "DELTA_NON_PARTITION_COLUMN_ABSENT";
inline constexpr const char* delta_not_null_column_not_found = "DELTA_NOT_NULL_COLUMN_NOT_FOUND";
inline constexpr const char* delta_not_null_constraint_violated = "DELTA_NOT_NULL_CONSTRAINT_VIOLATED";
inline constexpr const char* delta_read_table_without_columns = "DELTA_READ_TABLE_WITHOUT_COLUMNS";
inline constexpr const char* delta_restore_missing_data_files = "DELTA_RESTORE_MISSING_DATA_FILES";
inline constexpr const char* delta_s3_single_writer = "DELTA_S3_SINGLE_WRITER";
inline constexpr const char* delta_unsupported_alter_table_change_col_op =
    "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP";
inline constexpr const char* delta_table_being_dropped = "DELTA_TABLE_BEING_DROPPED";
inline constexpr const char* delta_unsupported_drop_column = "DELTA_UNSUPPORTED_DROP_COLUMN";
inline constexpr const char* delta_unsupported_drop_partition_column = "DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN";
inline constexpr const char* delta_unsupported_expression_check_constraint =
    "DELTA_UNSUPPORTED_EXPRESSION_CHECK_CONSTRAINT";
inline constexpr const char* delta_unsupported_features_for_read = "DELTA_UNSUPPORTED_FEATURES_FOR_READ";
inline constexpr const char* delta_unsupported_features_for_write = "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE";
inline constexpr const char* delta_unsupported_rename_column = "DELTA_UNSUPPORTED_RENAME_COLUMN";
inline constexpr const char* delta_vacuum_retention_period_too_short = "DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT";
inline constexpr const char* delta_version_not_found = "DELTA_VERSION_NOT_FOUND";
inline constexpr const char* delta_violate_constraint_with_values = "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES";
inline constexpr const char* divide_by_zero = "DIVIDE_BY_ZERO";
inline constexpr const char* empty_schema = "EMPTY_SCHEMA";
inline constexpr const char* failed_read_file_file_not_exist = "FAILED_READ_FILE.FILE_NOT_EXIST";
inline constexpr const char* field_already_exists = "FIELD_ALREADY_EXISTS";
inline constexpr const char* field_not_found = "FIELD_NOT_FOUND";
inline constexpr const char* file_changed = "FILE_CHANGED";
inline constexpr const char* file_contradicts_feed = "FILE_CONTRADICTS_FEED";
inline constexpr const char* file_may_be_loaded = "FILE_MAY_BE_LOADED";
inline constexpr const char* files_held = "FILES_HELD";
inline constexpr const char* foreign_file = "FOREIGN_FILE";
inline constexpr const char* formula_in_output = "FORMULA_IN_OUTPUT";
inline constexpr const char* incompatible_data_for_table_cannot_safely_cast =
    "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST";
inline constexpr const char* read_ancient_datetime = "INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME";
inline constexpr const char* not_enough_data_columns = "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS";
inline constexpr const char* too_many_data_columns = "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS";
inline constexpr const char* interrupted = "INTERRUPTED";
inline constexpr const char* invalid_array_index = "INVALID_ARRAY_INDEX";
inline constexpr const char* invalid_arrow_data = "INVALID_ARROW_DATA";
inline constexpr const char* invalid_checkpoint = "INVALID_CHECKPOINT";
inline constexpr const char* invalid_datetime_pattern = "INVALID_DATETIME_PATTERN";
inline constexpr const char* invalid_encoding = "INVALID_ENCODING";
inline constexpr const char* invalid_feed_state = "INVALID_FEED_STATE";
inline constexpr const char* invalid_inline_table = "INVALID_INLINE_TABLE";
inline constexpr const char* invalid_inline_table_num_columns_mismatch = "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH";
inline constexpr const char* invalid_option_value = "INVALID_OPTION_VALUE";
inline constexpr const char* invalid_parameter_value = "INVALID_PARAMETER_VALUE";
inline constexpr const char* invalid_profile = "INVALID_PROFILE";
inline constexpr const char* invalid_recipe = "INVALID_RECIPE";
inline constexpr const char* invalid_schema_json = "INVALID_SCHEMA_JSON";
inline constexpr const char* invalid_schema_location = "INVALID_SCHEMA_LOCATION";
inline constexpr const char* invalid_time_zone = "INVALID_TIME_ZONE";
inline constexpr const char* io_error = "IO_ERROR";
inline constexpr const char* malformed_header = "MALFORMED_HEADER";
inline constexpr const char* malformed_record = "MALFORMED_RECORD";
inline constexpr const char* malformed_xml = "MALFORMED_XML";
inline constexpr const char* missing_feature = "MISSING_FEATURE";
inline constexpr const char* most_values_rescued = "MOST_VALUES_RESCUED";
inline constexpr const char* nesting_too_deep = "NESTING_TOO_DEEP";
inline constexpr const char* not_text = "NOT_TEXT";
inline constexpr const char* out_of_memory = "OUT_OF_MEMORY";
inline constexpr const char* parse_syntax_error = "PARSE_SYNTAX_ERROR";
inline constexpr const char* path_not_found = "PATH_NOT_FOUND";
inline constexpr const char* query_failed = "QUERY_FAILED";
inline constexpr const char* record_too_large = "RECORD_TOO_LARGE";
inline constexpr const char* remainder_by_zero = "REMAINDER_BY_ZERO";
inline constexpr const char* row_path_not_found = "ROW_PATH_NOT_FOUND";
inline constexpr const char* schema_not_compatible = "SCHEMA_NOT_COMPATIBLE";
inline constexpr const char* schema_not_met = "SCHEMA_NOT_MET";
inline constexpr const char* sheet_not_found = "SHEET_NOT_FOUND";
inline constexpr const char* table_or_view_already_exists = "TABLE_OR_VIEW_ALREADY_EXISTS";
inline constexpr const char* table_or_view_not_found = "TABLE_OR_VIEW_NOT_FOUND";
inline constexpr const char* too_many_fields = "TOO_MANY_FIELDS";
inline constexpr const char* truncated_file = "TRUNCATED_FILE";
inline constexpr const char* new_fields_and_widened_types_in_file =
    "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_AND_WIDENED_TYPES_IN_FILE";
inline constexpr const char* new_fields_in_file = "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE";
inline constexpr const char* new_type_for_fields_in_file = "UNKNOWN_FIELD_EXCEPTION.NEW_TYPE_FOR_FIELDS_IN_FILE";
inline constexpr const char* unpacks_too_large = "UNPACKS_TOO_LARGE";
inline constexpr const char* unresolved_column_with_suggestion = "UNRESOLVED_COLUMN.WITH_SUGGESTION";
inline constexpr const char* unresolved_routine = "UNRESOLVED_ROUTINE";
inline constexpr const char* unsupported_codec = "UNSUPPORTED_CODEC";
inline constexpr const char* unsupported_data_type = "UNSUPPORTED_DATA_TYPE";
inline constexpr const char* unsupported_encoding = "UNSUPPORTED_ENCODING";
inline constexpr const char* unsupported_feature = "UNSUPPORTED_FEATURE";
inline constexpr const char* unsupported_format_version = "UNSUPPORTED_FORMAT_VERSION";
inline constexpr const char* unsupported_location = "UNSUPPORTED_LOCATION";
inline constexpr const char* unsupported_option = "UNSUPPORTED_OPTION";
inline constexpr const char* user_raised_exception = "USER_RAISED_EXCEPTION";
inline constexpr const char* write_failed = "WRITE_FAILED";
inline constexpr const char* xml_entity_not_expanded = "XML_ENTITY_NOT_EXPANDED";
inline constexpr const char* xml_row_tag_missing = "XML_ROW_TAG_MISSING";

}}}  // namespace widen
