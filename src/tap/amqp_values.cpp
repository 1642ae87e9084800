#include "tap/amqp_values.hpp"

#include <cmath>
#include <span>

namespace rabbitmq_graph {
namespace {

Json json_of_field(const amqp_field_value_t& field) {
  const auto& value = field.value;
  switch (field.kind) {
    case AMQP_FIELD_KIND_UTF8:
    case AMQP_FIELD_KIND_BYTES: return text_in(value.bytes);
    case AMQP_FIELD_KIND_BOOLEAN: return value.boolean != 0;
    case AMQP_FIELD_KIND_I8: return value.i8;
    case AMQP_FIELD_KIND_U8: return value.u8;
    case AMQP_FIELD_KIND_I16: return value.i16;
    case AMQP_FIELD_KIND_U16: return value.u16;
    case AMQP_FIELD_KIND_I32: return value.i32;
    case AMQP_FIELD_KIND_U32: return value.u32;
    case AMQP_FIELD_KIND_I64: return value.i64;
    case AMQP_FIELD_KIND_U64:
    case AMQP_FIELD_KIND_TIMESTAMP: return value.u64;
    case AMQP_FIELD_KIND_F32: return value.f32;
    case AMQP_FIELD_KIND_F64: return value.f64;
    case AMQP_FIELD_KIND_DECIMAL:
      return static_cast<std::int32_t>(value.decimal.value) / std::pow(10.0, value.decimal.decimals);
    case AMQP_FIELD_KIND_TABLE: return json_of(value.table);
    case AMQP_FIELD_KIND_ARRAY: {
      Json items = Json::array();
      for (const auto& item :
           std::span(value.array.entries, static_cast<std::size_t>(value.array.num_entries))) {
        items.push_back(json_of_field(item));
      }
      return items;
    }
    default: return nullptr;
  }
}

}  // namespace

std::string_view text_in(amqp_bytes_t bytes) { return {static_cast<const char*>(bytes.bytes), bytes.len}; }

amqp_bytes_t amqp_bytes(std::string_view text) { return {text.size(), const_cast<char*>(text.data())}; }

amqp_table_entry_t amqp_entry(std::string_view key, std::string_view value) {
  return {amqp_bytes(key), {AMQP_FIELD_KIND_UTF8, {.bytes = amqp_bytes(value)}}};
}

amqp_table_entry_t amqp_entry(std::string_view key, std::int64_t value) {
  return {amqp_bytes(key), {AMQP_FIELD_KIND_I64, {.i64 = value}}};
}

Json json_of(const amqp_table_t& table) {
  Json object = Json::object();
  for (const auto& entry : std::span(table.entries, static_cast<std::size_t>(table.num_entries))) {
    object[std::string(text_in(entry.key))] = json_of_field(entry.value);
  }
  return object;
}

}  // namespace rabbitmq_graph
