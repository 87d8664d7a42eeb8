# shellcheck shell=bash
# What an account needs once: the bucket, the instances' role, and a closed security group.

readonly SECURITY_GROUP_NAME=spillgram-no-inbound

# The name of the bucket's role and instance profile. IAM allows 64 characters.
role_name() {
    local name=spillgram-$BUCKET
    ((${#name} <= 64)) || name=${name:0:55}-$(sha256 <<<"$BUCKET" | cut -c 1-8)
    echo "$name"
}

role_policy() {
    local partition=aws
    case $REGION in
    cn-*) partition=aws-cn ;;
    us-gov-*) partition=aws-us-gov ;;
    esac
    cat <<END
{"Version": "2012-10-17", "Statement": [
  {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "arn:$partition:s3:::$BUCKET",
   "Condition": {"StringLike": {"s3:prefix": "spillgram/*"}}},
  {"Effect": "Allow", "Resource": "arn:$partition:s3:::$BUCKET/spillgram/*",
   "Action": ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"]}]}
END
}

# create_once CODE SERVICE COMMAND...: the error CODE means that the thing exists.
create_once() {
    aws_try "${@:2}" || [[ $ERROR_CODE == "$1" ]] || die_of_aws
}

# A reclaim leaves parts of uploads, which no listing shows but S3 bills. The call replaces all of a
# bucket's rules, so it is for a new one only, which S3 may take a moment to know.
expire_broken_uploads() {
    aws_when_known NoSuchBucket s3api put-bucket-lifecycle-configuration --bucket "$BUCKET" \
        --lifecycle-configuration '{"Rules": [{"ID": "spillgram-broken-uploads",
            "Status": "Enabled", "Filter": {"Prefix": "spillgram/"},
            "AbortIncompleteMultipartUpload": {"DaysAfterInitiation": 7}}]}' ||
        warn "add a rule to $BUCKET that drops unfinished uploads, since this failed: $ERROR_TEXT"
}

make_bucket() {
    if aws_try s3api head-bucket --bucket "$BUCKET"; then
        check_bucket_region
        return
    fi
    clarify_head_error "s3://$BUCKET/spillgram/"
    [[ $ERROR_CODE == 404 ]] || die_of_aws
    create_once BucketAlreadyOwnedByYou s3 mb "s3://$BUCKET"
    expire_broken_uploads
}

ask_iam() {
    aws_when_known NoSuchEntity iam "$@" || die_of_aws
}

make_role() {
    local name=$1
    create_once EntityAlreadyExists iam create-role --role-name "$name" \
        --assume-role-policy-document '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
            "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}'
    ask_iam put-role-policy --role-name "$name" --policy-name spillgram-prefix \
        --policy-document "$(role_policy)"
    create_once EntityAlreadyExists iam create-instance-profile --instance-profile-name "$name"
    ask_iam get-instance-profile --instance-profile-name "$name" \
        --query 'InstanceProfile.Roles[].[RoleName]'
    [[ $ANSWER == "$name" ]] ||
        ask_iam add-role-to-instance-profile --instance-profile-name "$name" --role-name "$name"
}

make_spot_role() {
    # InvalidInput says that it exists.
    aws_try iam create-service-linked-role --aws-service-name spot.amazonaws.com ||
        [[ $ERROR_CODE == InvalidInput ]] ||
        warn "an account's first spot launch needs EC2's service-linked role: $ERROR_TEXT"
}

find_security_group() {
    aws_must ec2 describe-security-groups \
        --filters "Name=group-name,Values=$SECURITY_GROUP_NAME" "Name=vpc-id,Values=$VPC" \
        --query 'SecurityGroups[].[GroupId, length(IpPermissions)]'
    read -r SECURITY_GROUP INBOUND_RULES <<<"$(answer_rows)"
}

# Sets SECURITY_GROUP for the network VPC. The network's default group would bring along whatever
# ports its owner has opened; a new one lets nothing in and everything out.
need_security_group() {
    find_security_group
    if [[ -z $SECURITY_GROUP ]]; then
        create_once InvalidGroup.Duplicate ec2 create-security-group --vpc-id "$VPC" \
            --group-name "$SECURITY_GROUP_NAME" --description 'spillgram: no inbound traffic' \
            --query GroupId
        SECURITY_GROUP=$ANSWER
        [[ -n $SECURITY_GROUP ]] || find_security_group
    elif [[ $INBOUND_RULES != 0 ]]; then
        warn "somebody has added inbound rules to the security group $SECURITY_GROUP"
    fi
}

setup_main() {
    local role
    need_region
    role=$(role_name)
    make_bucket
    make_role "$role"
    make_spot_role
    find_subnets
    if ((${#SUBNETS[@]})); then
        need_security_group
    else
        warn "$REGION has no default network: give --subnet-id to 'setup' and to each launch"
    fi
    say "ready: the role $role reaches s3://$BUCKET/spillgram/ and nothing else"
}
